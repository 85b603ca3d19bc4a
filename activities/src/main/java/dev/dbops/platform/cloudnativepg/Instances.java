package dev.dbops.platform.cloudnativepg;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Managers;
import dev.dbops.platform.Pvcs;
import dev.dbops.platform.StopRecords;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.Stoppable;
import dev.dbops.spi.ManagedComponent.SwitchesOverOnCordon;
import dev.dbops.spi.SettingsStore;
import dev.dbops.workload.Count;
import dev.dbops.workload.TemplatePatches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Cluster's PostgreSQL instances. The operator owns their pods and claims directly, with no StatefulSet between. */
record Instances(ClusterApi cluster, Engine engine) implements ManagedComponent, Stoppable, SwitchesOverOnCordon {
    static final String NAME = "postgresql";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ComponentState read(Kubernetes kubernetes, ClusterRef ref) {
        ClusterObject now = cluster.read();
        List<Pod> found = cluster.pods();
        List<String> order = now.bySeniority(found.stream().map(Pods::name));
        List<Pod> pods = found.stream()
                .sorted(Comparator.comparing(pod -> order.indexOf(Pods.name(pod))))
                .toList();
        Workload workload = new Workload(
                now.title(),
                now.lone() ? Workload.ReplacedBy.BY_OPERATOR : Workload.ReplacedBy.BY_DBOPS,
                EnumSet.of(
                        Workload.Trait.OPERATED,
                        Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER,
                        Workload.Trait.RETIRES_CLAIMS,
                        Workload.Trait.TAKES_IMAGES,
                        Workload.Trait.ROLLS_REPLICAS),
                now.hibernated() ? 0 : now.instances(),
                now.hibernated() ? now.instances() : null,
                now.template(),
                Managers.owner(now.resource()).orElse(null),
                Managers.deployer(now.resource()).orElse(null),
                Supervision.fallback(now).orElse(null),
                Pods.annotation(now.resource(), ClusterObject.RESTARTED_AT).orElse(null),
                now.unseenImage().orElse(null),
                null,
                null,
                null);
        PodSpec spec = pods.isEmpty()
                ? new PodSpecBuilder()
                        .addNewContainer()
                        .withName(ClusterObject.CONTAINER)
                        .endContainer()
                        .build()
                : pods.get(0).getSpec();
        return new ComponentState(
                kubernetes,
                ref,
                name(),
                workload,
                now.resource(),
                spec,
                now.expected(),
                pods,
                now.outdated(pods),
                null,
                Volumes.of(now));
    }

    @Override
    public String primaryPod() {
        return cluster.read().targetPrimary();
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        ClusterRef ref = cluster.ref();
        return List.of(
                cluster.api()
                        .pods()
                        .inNamespace(ref.namespace())
                        .withLabelSelector(ClusterObject.instancesOf(ref.name())),
                cluster.resource());
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        return replicas == 0
                ? Obstacle.of("a Cluster has at least one instance; use dbops stop")
                : cluster.objectionTo(patch -> patch.at("/spec").put("instances", replicas))
                        .or(() -> cluster.read().scalingObstacle(cluster.pods()))
                        .map(Obstacle::new);
    }

    @Override
    public void setReplicas(int from, int to) {
        cluster.edit((now, patch) -> new Count(now.resource(), "instances", now.instances())
                .change(from, to, "someone else", now.title(), patch));
    }

    @Override
    public Optional<Obstacle> templateObstacle(TemplateValue value) {
        ClusterObject now = cluster.read();
        return (value instanceof TemplateValue.Image image
                        ? Images.obstacle(now, image.image())
                        : Optional.<String>empty())
                .or(() -> cluster.objectionTo(patch -> write(value, now, patch)))
                .map(Obstacle::new);
    }

    @Override
    public void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        ClusterObject written = cluster.edit((now, patch) -> {
            if (TemplatePatches.isDue(from, to, now.template(), now.title())) {
                write(to, now, patch);
            }
            Supervision.take(now, fallback, to, patch);
        });
        if (written.lone() && to.equals(fallback)) {
            removeStuckPod();
        }
    }

    /** The operator replaces no pod that is not Ready, so a rollback would wait for ever on the one that the change broke. */
    private void removeStuckPod() {
        ClusterObject restored = cluster.waitFor("the operator to take up the rollback")
                .until(() -> {
                    ClusterObject now = cluster.read();
                    return Finding.unless(now.unseenImage().map(Pending::new), now);
                });
        cluster.pods().stream()
                .filter(pod -> restored.outdates(pod) && !Pods.ready(pod) && !Pods.leaving(pod))
                .forEach(pod -> cluster.api()
                        .resource(pod)
                        .lockResourceVersion(pod.getMetadata().getResourceVersion())
                        .delete());
    }

    private static void write(TemplateValue value, ClusterObject now, Patch patch) {
        if (value instanceof TemplateValue.Image image) {
            patch.at("/spec").put("imageName", image.image());
        } else if (value instanceof TemplateValue.Sizing sizing) {
            TemplatePatches.resize(
                    patch.at("/spec"),
                    now.template().container(sizing.container()).resources(),
                    sizing.resources());
        }
    }

    @Override
    public void releaseRollout() {
        cluster.edit(Supervision::release);
    }

    /** A mark cannot be taken back: the operator would restart the instance again. */
    @Override
    public void markRestart(@Nullable String mark) {
        cluster.edit((now, patch) -> {
            if (mark != null
                    && !Pods.annotation(now.resource(), ClusterObject.RESTARTED_AT)
                            .equals(Optional.of(mark))) {
                patch.annotate(ClusterObject.RESTARTED_AT, mark);
            }
        });
    }

    @Override
    public SettingsStore settings(ComponentState state) {
        return new NoFiles(state);
    }

    /** The operator grows no PVC while an instance is out of disk space, which is when it is needed most. */
    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        cluster.edit((now, patch) -> Volumes.of(now).grow(volume, size, patch));
        claims.forEach(claim -> Pvcs.grow(cluster.api(), cluster.ref().namespace(), claim, size));
    }

    @Override
    public void stop(@Nullable StopRecord record) {
        cluster.edit((now, patch) -> {
            if (!now.hibernated()) {
                patch.annotate(ClusterObject.HIBERNATION, "on");
                Optional.ofNullable(record).ifPresent(stop -> StopRecords.write(patch, NAME, stop));
            }
        });
    }

    @Override
    public void start(int replicas) {
        cluster.edit((now, patch) -> {
            if (now.hibernated()) {
                patch.annotate(ClusterObject.HIBERNATION, "off");
            }
        });
    }

    @Override
    public void forgetStop() {
        cluster.edit((now, patch) -> StopRecords.remove(now.resource(), patch, NAME));
    }
}
