package dev.dbops.platform.kubeblocks;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Pending;
import dev.dbops.kubernetes.Patch;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The StatefulSet that 0.7 makes from a ReplicatedStateMachine. Its revision decides which pods are replaced, and its
 * template keeps an annotation that the machine's has lost.
 */
record UnderlyingSet(ClusterObject object, String component) {
    /** Removes those of these annotations that the machine no longer has, and waits until it goes by the resulting revision. */
    void dropAbandoned(Predicate<String> keys) {
        if (set().get() == null) {
            return;
        }
        Kind kind = object.release().workload();
        object.waitFor("KubeBlocks to take up the rollback", object.resourceOf(kind, component))
                .until(() -> Finding.unless(
                        object.find(kind, component)
                                .flatMap(machine -> dropAbandoned(machine, keys))
                                .map(Pending::new),
                        true));
    }

    private Optional<String> dropAbandoned(Document machine, Predicate<String> keys) {
        if (!machine.observed()) { // it would write them again
            return Optional.of("it has not seen the change to " + machine.name());
        }
        StatefulSet set = Patch.merge(
                set(),
                (current, patch) -> current.getSpec().getTemplate().getMetadata().getAnnotations().keySet().stream()
                        .filter(keys)
                        .filter(key ->
                                !ClusterObject.templateAnnotations(machine).containsKey(key))
                        .forEach(key ->
                                patch.at("/spec/template/metadata/annotations").putNull(key)));
        boolean followed =
                set.getMetadata().getGeneration().equals(set.getStatus().getObservedGeneration())
                        && machine.text("/status/updateRevision")
                                .equals(set.getStatus().getUpdateRevision());
        return followed ? Optional.empty() : Optional.of(machine.name() + " is still at the abandoned revision");
    }

    private Resource<StatefulSet> set() {
        return object.api()
                .apps()
                .statefulSets()
                .inNamespace(object.ref().namespace())
                .withName(object.nameOf(component));
    }
}
