package dev.dbops.platform;

import dev.dbops.cluster.Workload.Deployer;
import dev.dbops.kubernetes.FieldSets;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Writers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the controllers and deployment tools that also write an object. */
public final class Managers {
    private static final Pattern CHANGEABLE = Pattern.compile(
            "spec\\.replicas|spec\\.updateStrategy\\.type|data\\..+|spec\\.template\\..*]\\.(image|resources\\..+)");

    /** The annotation in which a user names a workload's operator that dbops cannot detect, or says "none" if the operator has been removed. */
    private static final String ANNOTATION = "dbops.dev/owner";

    /**
     * The annotations for an object that dbops creates with the user's labels and no owner. Argo CD may track by one of those labels, and would
     * then prune the object as one that was removed from git.
     */
    public static final Map<String, String> NOT_FROM_GIT = Map.of(
            "argocd.argoproj.io/sync-options", "Prune=false,Delete=false",
            "argocd.argoproj.io/compare-options", "IgnoreExtraneous",
            "argocd.argoproj.io/ignore-healthcheck", "true");

    private Managers() {}

    /** Returns the controller or operator that manages the object, even if it sets no ownerReference, or empty if none. */
    public static Optional<String> owner(HasMetadata object) {
        return Pods.controller(object)
                .map(owner -> owner.getKind() + " " + owner.getName())
                .or(() -> operator(object));
    }

    /** Returns the deployment tool (Argo CD, Flux or Helm) that may revert a change to the object. */
    public static Optional<String> deployer(HasMetadata object) {
        List<String> marks = new ArrayList<>();
        ObjectMeta metadata = object.getMetadata();
        Stream.of(metadata.getLabels(), metadata.getAnnotations())
                .filter(Objects::nonNull)
                .forEach(entries -> marks.addAll(entries.keySet()));
        metadata.getManagedFields().forEach(entry -> marks.add(String.valueOf(entry.getManager())));
        if (Pods.hasAnnotation(object, "kustomize.toolkit.fluxcd.io/reconcile", "disabled")) {
            return Optional.empty();
        } else if (marks.stream().anyMatch(mark -> mark.startsWith("argocd"))) {
            return Optional.of("Argo CD");
        } else if (marks.stream().anyMatch(mark -> mark.contains(".toolkit.fluxcd.io/"))) {
            return Optional.of("Flux");
        }
        boolean helm = marks.contains("meta.helm.sh/release-name")
                || Pods.hasLabel(object, "app.kubernetes.io/managed-by", "Helm");
        return helm ? Optional.of(Deployer.HELM) : Optional.empty();
    }

    /** Returns the deploy tool (Helm, Argo CD, Flux) and the fields it sets. The tool is assumed to be the field manager with the most fields. */
    public static Optional<Deployer> ofSource(HasMetadata object) {
        String tool = deployer(object).orElse(null);
        List<ManagedFieldsEntry> entries = object.getMetadata().getManagedFields().stream()
                .filter(entry -> !FieldSets.ours(entry) && !"status".equals(entry.getSubresource()))
                .toList();
        if (tool == null || entries.isEmpty()) {
            return Optional.empty();
        }
        ManagedFieldsEntry main = Collections.max(
                entries, Comparator.comparingInt(entry -> FieldSets.paths(entry).size()));
        List<String> sets = changeable(main).toList();
        Map<String, String> others = new TreeMap<>();
        entries.forEach(entry -> changeable(entry).forEach(path -> others.put(path, entry.getManager())));
        sets.forEach(others::remove);
        // Argo CD and Flux apply with force, so they never fail on a conflict.
        boolean failsOnConflict = "Apply".equals(main.getOperation())
                && List.of("helm", "kubectl").contains(main.getManager());
        return Optional.of(new Deployer(tool, failsOnConflict, sets, others));
    }

    private static Stream<String> changeable(ManagedFieldsEntry entry) {
        return FieldSets.paths(entry).stream().filter(CHANGEABLE.asMatchPredicate());
    }

    /** Returns the field manager that last set spec.replicas, for use in a message. */
    public static String ofReplicas(HasMetadata object) {
        return Writers.of(object, "spec", "replicas").orElse("another writer");
    }

    /** Whether the object is annotated dbops.dev/owner=none and has no ownerReference. */
    public static boolean declaredUnowned(HasMetadata object) {
        return Pods.annotation(object, ANNOTATION).map(String::strip).equals(Optional.of("none"))
                && object.getMetadata().getOwnerReferences().isEmpty();
    }

    /** Recognises an operator that sets no owner reference, by its labels or its field manager. */
    private static Optional<String> operator(HasMetadata object) {
        Optional<String> stated =
                Pods.annotation(object, ANNOTATION).map(String::strip).filter(name -> !name.isEmpty());
        if (stated.isPresent()) {
            return stated.filter(name -> !name.equals("none"));
        }
        return zalando(object)
                .or(() -> Pods.label(object, "app.kubernetes.io/managed-by")
                        .filter(Managers::isOperator)
                        .or(() -> creator(object).filter(Managers::isOperator))
                        .map(name -> "the operator " + name));
    }

    /** Recognises a workload of Zalando's operator. Hand-deployed Spilo also has the "application" label, but not "team" and "cluster-name". */
    private static Optional<String> zalando(HasMetadata object) {
        return Pods.label(object, "application")
                .filter(name -> name.matches("spilo|db-connection-pooler")
                        && Pods.label(object, "team").isPresent())
                .flatMap(name -> Pods.label(object, "cluster-name"))
                .map(cluster -> "postgresql " + cluster + " of Zalando's operator");
    }

    /** Returns the field manager that created the workload, which is the owner of spec.selector, since that field cannot change later. */
    private static Optional<String> creator(HasMetadata object) {
        return object.getMetadata().getManagedFields().stream()
                .filter(entry -> Writers.owns(entry, "spec", "selector"))
                .map(ManagedFieldsEntry::getManager)
                .findFirst();
    }

    /** Whether a manager's name looks like an operator's. Flux's helm-operator is excluded, because it is a deployment tool. */
    private static boolean isOperator(String name) {
        return name.matches("(?i).*operator") && !name.equals("helm-operator");
    }
}
