package dev.dbops.kubernetes;

import static com.google.common.base.Strings.nullToEmpty;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Evaluates node selectors, label selectors and tolerations. */
public final class Selectors {
    private Selectors() {}

    /** Whether the node matches the node selector. A null selector matches every node. */
    static boolean matches(@Nullable NodeSelector selector, Node node) {
        return selector == null || selector.getNodeSelectorTerms().stream().anyMatch(term -> matches(term, node));
    }

    /** Whether the pod matches the label selector. A null selector matches no pod. */
    public static boolean matches(@Nullable LabelSelector selector, Pod pod) {
        return selector != null
                && hasLabels(pod, selector.getMatchLabels())
                && selector.getMatchExpressions().stream()
                        .allMatch(each -> holds(Pods.label(pod, each.getKey()), each.getOperator(), each.getValues()));
    }

    static boolean hasLabels(HasMetadata object, Map<String, String> labels) {
        return labels.entrySet().stream().allMatch(label -> Pods.hasLabel(object, label.getKey(), label.getValue()));
    }

    static boolean tolerates(Pod pod, Taint taint) {
        String value = nullToEmpty(taint.getValue());
        return pod.getSpec().getTolerations().stream()
                .anyMatch(toleration -> isAnyOr(toleration.getEffect(), taint.getEffect())
                        && isAnyOr(toleration.getKey(), taint.getKey())
                        && ("Exists".equals(toleration.getOperator())
                                || value.equals(nullToEmpty(toleration.getValue()))));
    }

    private static boolean isAnyOr(@Nullable String stated, String actual) {
        return stated == null || stated.isEmpty() || stated.equals(actual);
    }

    private static boolean matches(NodeSelectorTerm term, Node node) {
        return !(term.getMatchExpressions().isEmpty() && term.getMatchFields().isEmpty())
                && term.getMatchExpressions().stream()
                        .allMatch(each -> holds(Pods.label(node, each.getKey()), each.getOperator(), each.getValues()))
                && term.getMatchFields().stream()
                        .allMatch(each -> holds(Optional.of(Pods.name(node)), each.getOperator(), each.getValues()));
    }

    private static boolean holds(Optional<String> value, String operator, List<String> values) {
        boolean numeric = value.orElse("").matches("-?\\d{1,18}");
        return switch (operator) {
            case "In" -> value.filter(values::contains).isPresent();
            case "NotIn" -> value.filter(values::contains).isEmpty();
            case "Exists" -> value.isPresent();
            case "DoesNotExist" -> value.isEmpty();
            case "Gt" -> numeric && Long.parseLong(value.get()) > Long.parseLong(values.get(0));
            case "Lt" -> numeric && Long.parseLong(value.get()) < Long.parseLong(values.get(0));
            default -> false;
        };
    }
}
