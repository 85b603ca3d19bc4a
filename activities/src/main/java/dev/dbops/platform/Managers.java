package dev.dbops.platform;

import dev.dbops.cluster.Workload.Deployer;
import dev.dbops.kubernetes.FieldSets;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Writers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Who else writes an object. */
public final class Managers {
    private static final Pattern CHANGEABLE = Pattern.compile(
            "spec\\.replicas|spec\\.updateStrategy\\.type|data\\..+|spec\\.template\\..*]\\.(image|resources\\..+)");

    private Managers() {}

    /** The controller that owns it, whether or not an owner reference says so. */
    public static Optional<String> owner(HasMetadata object) {
        return object.getMetadata().getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController()))
                .map(owner -> owner.getKind() + " " + owner.getName())
                .findFirst()
                .or(() -> Operators.of(object));
    }

    /** The deployment tool that may put its own version back. */
    public static Optional<String> deployer(HasMetadata object) {
        List<String> marks = Stream.concat(
                        Stream.of(
                                        object.getMetadata().getLabels(),
                                        object.getMetadata().getAnnotations())
                                .filter(Objects::nonNull)
                                .flatMap(entries -> entries.keySet().stream()),
                        object.getMetadata().getManagedFields().stream()
                                .map(entry -> String.valueOf(entry.getManager())))
                .toList();
        if (Pods.annotation(object, "kustomize.toolkit.fluxcd.io/reconcile").equals(Optional.of("disabled"))) {
            return Optional.empty();
        } else if (marks.stream().anyMatch(mark -> mark.startsWith("argocd"))) {
            return Optional.of("Argo CD");
        } else if (marks.stream().anyMatch(mark -> mark.contains(".toolkit.fluxcd.io/"))) {
            return Optional.of("Flux");
        }
        boolean helm = marks.contains("meta.helm.sh/release-name")
                || Pods.label(object, "app.kubernetes.io/managed-by")
                        .filter("Helm"::equals)
                        .isPresent();
        return helm ? Optional.of(Deployer.HELM) : Optional.empty();
    }

    /** The same, with what it has set. Its field manager is the one with the most fields, whatever that is called. */
    public static Optional<Deployer> ofSource(HasMetadata object) {
        return deployer(object).flatMap(tool -> {
            List<ManagedFieldsEntry> entries = object.getMetadata().getManagedFields().stream()
                    .filter(entry -> !FieldSets.ours(entry) && !"status".equals(entry.getSubresource()))
                    .toList();
            return entries.stream()
                    .max(Comparator.comparingInt(entry -> FieldSets.paths(entry).size()))
                    .map(main -> deployer(tool, main, entries));
        });
    }

    private static Deployer deployer(String tool, ManagedFieldsEntry main, List<ManagedFieldsEntry> all) {
        List<String> sets = changeable(main).toList();
        Map<String, String> others = new TreeMap<>();
        all.forEach(entry -> changeable(entry)
                .filter(path -> !sets.contains(path))
                .forEach(path -> others.put(path, entry.getManager())));
        // The controllers of Argo CD and Flux force their way.
        boolean failsOnConflict = "Apply".equals(main.getOperation())
                && List.of("helm", "kubectl").contains(main.getManager());
        return new Deployer(tool, failsOnConflict, sets, others);
    }

    private static Stream<String> changeable(ManagedFieldsEntry entry) {
        return FieldSets.paths(entry).stream().filter(CHANGEABLE.asMatchPredicate());
    }

    /** Whoever last set the replica count. */
    public static String ofReplicas(HasMetadata object) {
        return Writers.of(object, "spec", "replicas").orElse("another writer");
    }
}
