package dev.dbops.recovery;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Pending;
import dev.dbops.copy.Copy;
import dev.dbops.isolation.CopyNetwork;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Endpoints;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Deletes the objects that have a copy's label, and no others. */
record CopyRemoval(Clusters clusters, Copy copy) {
    private static final List<Class<? extends HasMetadata>> CONTROLLERS =
            List.of(Job.class, StatefulSet.class, Deployment.class);

    /** Deleted once the pods are gone, since Patroni would recreate its own. */
    private static final List<Class<? extends HasMetadata>> OTHERS = List.of(
            PersistentVolumeClaim.class,
            Service.class,
            Endpoints.class,
            NetworkPolicy.class,
            Secret.class,
            ConfigMap.class);

    void run(ConfigMap marker, Duration limit) {
        if (clusters.exists(copy.ref())) {
            stopDatabase();
        }
        var pods = clusters.api().pods().inNamespace(copy.namespace()).withLabel(Copy.LABEL, copy.id());
        var claims = clusters.api()
                .persistentVolumeClaims()
                .inNamespace(copy.namespace())
                .withLabel(Copy.LABEL, copy.id());
        String advice = "dbops goes on trying for a day; 'kubectl get all,pvc -n " + copy.namespace() + " -l "
                + Copy.LABEL + "=" + copy.id() + "' shows what is left";
        new Wait(copy.title() + " to be removed", limit, advice, List.of(pods, claims)).until(() -> {
            List<HasMetadata> running = Stream.of(
                            labelled(CONTROLLERS, Copy.LABEL),
                            labelled(List.of(Pod.class), Copy.LABEL),
                            labelled(List.of(Pod.class), CopyNetwork.CLIENT))
                    .flatMap(List::stream)
                    .toList();
            List<HasMetadata> left = running.isEmpty()
                    ? labelled(OTHERS, Copy.LABEL).stream()
                            .filter(each -> !Pods.uid(each).equals(Pods.uid(marker)))
                            .toList()
                    : running;
            left.forEach(this::delete);
            return Finding.unless(left.stream()
                    .findFirst()
                    .map(each -> new Pending(Namespace.title(each) + " is still being deleted")));
        });
        delete(marker);
    }

    /** Removes only the Jobs that ran against the copy, and waits until their pods are gone. */
    void removeJobs(Duration limit) {
        new Wait("the Jobs of " + copy.title() + " to be removed", limit, "try again", List.of()).until(() -> {
            List<HasMetadata> left = Stream.concat(
                            labelled(List.of(Job.class), Copy.LABEL).stream(),
                            labelled(List.of(Pod.class), CopyNetwork.CLIENT).stream())
                    .toList();
            left.forEach(this::delete);
            return Finding.unless(left.stream()
                    .findFirst()
                    .map(each -> new Pending(Namespace.title(each) + " is still being deleted")));
        });
    }

    private void stopDatabase() {
        ManagedCluster cluster = clusters.find(copy.ref());
        if (cluster.resources().stream().allMatch(resource -> Pods.hasLabel(resource, Copy.LABEL, copy.id()))) {
            for (LiveComponent component : clusters.components(copy.ref(), cluster)) {
                component.engine().copyable().ifPresent(engine -> engine.beforeRemoval(component.read(), copy));
            }
            labelled(List.of(PersistentVolumeClaim.class), Copy.LABEL)
                    .forEach(claim -> new RetainedVolumes(clusters.api()).release((PersistentVolumeClaim) claim));
            cluster.resources().forEach(this::delete);
        }
    }

    private List<HasMetadata> labelled(List<Class<? extends HasMetadata>> kinds, String label) {
        return kinds.stream()
                .<HasMetadata>flatMap(kind -> clusters
                        .api()
                        .resources(kind)
                        .inNamespace(copy.namespace())
                        .withLabel(label, copy.id())
                        .list()
                        .getItems()
                        .stream())
                .toList();
    }

    /** A pod gets one second, since its data is about to be deleted. With none, it would vanish before its containers have stopped. */
    private void delete(HasMetadata object) {
        if (object instanceof Pod
                && Objects.requireNonNullElse(object.getMetadata().getDeletionGracePeriodSeconds(), Long.MAX_VALUE)
                        > 1) {
            clusters.api().resource(object).withGracePeriod(1).delete();
        } else if (!object.isMarkedForDeletion()) {
            clusters.api()
                    .resource(object)
                    .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                    .delete();
        }
    }
}
