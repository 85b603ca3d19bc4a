package dev.dbops.workload;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.component.ComponentState.Layout;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import dev.dbops.spi.Engine;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A StatefulSet. dbops replaces its pods itself, with the update strategy set to OnDelete while the template changes. An
 * operator's platform extends it, keeping the reading and overriding the writes.
 */
public class StatefulSetComponent extends WorkloadComponent<StatefulSet> {
    private static final String HELD_ROLLOUT = "dbops.dev/held-rollout";

    /**
     * The annotation's content: all that another operation needs to put things back.
     *
     * @param applied what dbops wrote; null from 0.1.0
     */
    record Hold(
            StatefulSetUpdateStrategy updateStrategy,
            TemplateValue fallback,
            @Nullable TemplateValue applied) {
        /** A value that someone else has set since is theirs to keep, so there is then nothing to fall back from. */
        TemplateValue fallbackFrom(Template template) {
            try {
                return applied == null || applied.holdsIn(template) ? fallback : fallback.readFrom(template);
            } catch (Refusal containerGone) {
                return fallback;
            }
        }
    }

    public StatefulSetComponent(KubernetesClient api, ComponentSpec componentSpec, Engine engine) {
        super(api, componentSpec, engine, api.apps().statefulSets(), (StatefulSet) componentSpec.resource());
    }

    @Override
    int replicas(StatefulSet set) {
        return requireNonNullElse(set.getSpec().getReplicas(), 1);
    }

    @Override
    PodTemplateSpec template(StatefulSet set) {
        return set.getSpec().getTemplate();
    }

    @Override
    ComponentState state(Kubernetes kubernetes, ClusterRef ref, StatefulSet set, List<Pod> selected) {
        StatefulSetSpec spec = set.getSpec();
        StatefulSetStatus status = requireNonNullElse(set.getStatus(), new StatefulSetStatus());

        int first = spec.getOrdinals() == null
                ? 0
                : requireNonNullElse(spec.getOrdinals().getStart(), 0);
        List<Pod> pods = Ordinals.among(selected, Pods.name(set));
        Set<String> outdated = pods.stream()
                .filter(pod -> status.getUpdateRevision() != null
                        && Pods.label(pod, "controller-revision-hash")
                                .filter(hash -> !hash.equals(status.getUpdateRevision()))
                                .isPresent())
                .map(Pods::name)
                .collect(Collectors.toSet());
        Layout layout = new Ordinals(
                Pods.name(set),
                first,
                spec.getVolumeClaimTemplates().stream().map(Pods::name).toList());
        List<String> expected =
                IntStream.range(0, replicas(set)).mapToObj(layout::member).toList();
        Workload workload = describe(
                set,
                Workload.ReplacedBy.BY_DBOPS,
                traits(spec),
                hold(set)
                        .map(hold -> hold.fallbackFrom(
                                Templates.of(spec.getTemplate().getSpec(), null)))
                        .orElse(null),
                unobserved(set, status.getObservedGeneration()),
                pacing(spec, expected),
                new Workload.Revision(
                        requireNonNullElse(status.getUpdateRevision(), ""),
                        "OnDelete".equals(spec.getUpdateStrategy().getType())));
        return new ComponentState(
                kubernetes,
                ref,
                name(),
                workload,
                set,
                spec.getTemplate().getSpec(),
                expected,
                pods,
                outdated,
                spec.getServiceName(),
                layout);
    }

    @Override
    void holdRollout(StatefulSet set, TemplateValue applied, TemplateValue fallback, Patch patch) {
        StatefulSetUpdateStrategy present = set.getSpec().getUpdateStrategy();
        Hold wanted = new Hold(hold(set).map(Hold::updateStrategy).orElse(present), fallback, applied);
        if (!hold(set).equals(Optional.of(wanted)) || !"OnDelete".equals(present.getType())) {
            patch.annotate(HELD_ROLLOUT, Payloads.json().valueToTree(wanted).toString());
            patch.at("/spec/updateStrategy").put("type", "OnDelete").putNull("rollingUpdate");
        }
    }

    @Override
    public void releaseRollout() {
        edit((set, patch) -> hold(set).ifPresent(hold -> {
            patch.annotate(HELD_ROLLOUT, null);
            if ("OnDelete".equals(set.getSpec().getUpdateStrategy().getType())) { // else someone has chosen anew
                patch.at("/spec/updateStrategy").setAll(Payloads.json().<ObjectNode>valueToTree(hold.updateStrategy()));
            }
        }));
    }

    @Override
    boolean keepsFields(StatefulSet set) {
        return super.keepsFields(set) || held(set);
    }

    /** Whether an operation of dbops is changing its template, or was when it ended. */
    public static boolean held(StatefulSet set) {
        return Pods.annotation(set, HELD_ROLLOUT).isPresent();
    }

    private Optional<Hold> hold(StatefulSet set) {
        return Pods.annotation(set, HELD_ROLLOUT).map(text -> {
            try {
                return Payloads.json().readValue(text, Hold.class);
            } catch (JsonProcessingException unreadable) {
                throw new Refusal("the annotation " + HELD_ROLLOUT + " on " + title()
                        + " cannot be read; check the update strategy, then remove it");
            }
        });
    }

    /** The partition counts from the first member, whatever its ordinal. */
    private static Workload.@Nullable Pacing pacing(StatefulSetSpec spec, List<String> expected) {
        int partition = Optional.ofNullable(spec.getUpdateStrategy())
                .map(strategy -> strategy.getRollingUpdate())
                .map(rolling -> rolling.getPartition())
                .orElse(0);
        int minReady = requireNonNullElse(spec.getMinReadySeconds(), 0);
        return partition == 0 && minReady == 0
                ? null
                : new Workload.Pacing(
                        partition, expected.stream().limit(partition).toList(), minReady);
    }

    private static Set<Workload.Trait> traits(StatefulSetSpec spec) {
        Set<Workload.Trait> traits = EnumSet.noneOf(Workload.Trait.class);
        if (!"Parallel".equals(spec.getPodManagementPolicy())) {
            traits.add(Workload.Trait.STOPS_IN_ORDER);
        }
        if (!spec.getVolumeClaimTemplates().isEmpty()) {
            traits.add(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER);
            if (spec.getPersistentVolumeClaimRetentionPolicy() != null
                    && "Delete"
                            .equals(spec.getPersistentVolumeClaimRetentionPolicy()
                                    .getWhenScaled())) {
                traits.add(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED);
            }
        }
        return traits;
    }
}
