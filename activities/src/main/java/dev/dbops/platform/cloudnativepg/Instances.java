package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.component.ComponentState.Layout;
import dev.dbops.failure.PermanentFailure;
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
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A CloudNativePG Cluster's PostgreSQL instances. The operator owns their pods and PVCs directly, without a StatefulSet. */
record Instances(ClusterApi cluster, Engine engine) implements ManagedComponent, Stoppable, SwitchesOverOnCordon {
    static final String NAME = "postgresql";
    private static final Pattern MAJOR = Pattern.compile("[^@]*:(\\d{1,3})(?:[^\\d/@][^/@]*)?(?:@.*)?");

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
                ClusterObject.HOLD.fallback(now.resource(), now.template()),
                Pods.annotation(now.resource(), ClusterObject.RESTARTED_AT).orElse(null),
                now.unseenImage().map(Pending::reason).orElse(null),
                null,
                null,
                null);
        Container placeholder =
                new ContainerBuilder().withName(ClusterObject.CONTAINER).build();
        PodSpec spec = pods.isEmpty()
                ? new PodSpecBuilder().withContainers(placeholder).build()
                : pods.get(0).getSpec();
        Set<String> outdated = now.outdated(pods);
        Volumes layout = new Volumes(now);
        return new ComponentState(
                kubernetes, ref, NAME, workload, now.resource(), spec, now.expected(), pods, outdated, null, layout);
    }

    @Override
    public String primaryPod() {
        return cluster.read().targetPrimary();
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        ClusterRef ref = cluster.ref();
        var pods = cluster.api().pods().inNamespace(ref.namespace());
        return List.of(pods.withLabelSelector(ClusterObject.instancesOf(ref.name())), cluster.resource());
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        return replicas == 0
                ? Obstacle.of("a Cluster has at least one instance; use dbops stop")
                : cluster.dryRun(patch -> patch.at("/spec").put("instances", replicas))
                        .or(() -> cluster.read().scalingObstacle(cluster.pods()));
    }

    @Override
    public void setReplicas(int from, int to) {
        cluster.edit((now, patch) -> new Count(now.resource(), "instances", now.instances())
                .change(from, to, "someone else", now.title(), patch));
    }

    @Override
    public Optional<Obstacle> templateObstacle(TemplateValue value) {
        ClusterObject now = cluster.read();
        Optional<Obstacle> obstacle =
                value instanceof TemplateValue.Image image ? imageObstacle(now, image.image()) : Optional.empty();
        return obstacle.or(() -> cluster.dryRun(patch -> write(value, now, patch)));
    }

    /** Rejects an image that dbops cannot safely set. For a tag with a higher major version, CloudNativePG runs pg_upgrade, which is irreversible. */
    static Optional<Obstacle> imageObstacle(ClusterObject cluster, String image) {
        Matcher present = MAJOR.matcher(cluster.image());
        Matcher wanted = MAJOR.matcher(image);
        if (cluster.spec().hasNonNull("imageCatalogRef")) {
            return Obstacle.of("the Cluster takes its image from the image catalog "
                    + cluster.spec().at("/imageCatalogRef/name").asText() + "; change the image in that catalog");
        } else if (!wanted.matches()) {
            return Obstacle.of("CloudNativePG needs an image tag that begins with PostgreSQL's version, such as 17.6");
        } else if (!present.matches() || !present.group(1).equals(wanted.group(1))) {
            return Obstacle.of("the image changes PostgreSQL's major version, which stops the database and cannot be"
                    + " rolled back; use dbops migrate, which has a short pause and a way back");
        }
        return Optional.empty();
    }

    @Override
    public void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        ClusterObject written = cluster.edit((now, patch) -> {
            if (TemplatePatches.isDue(from, to, now.template(), now.title())) {
                write(to, now, patch);
            }
            now.holdRollout(fallback, to, patch);
        });
        if (written.lone() && to.equals(fallback)) {
            removeStuckPod();
        }
    }

    /** Waits for the operator to see the rolled-back image, then deletes the pod that the change broke. */
    private void removeStuckPod() {
        ClusterObject restored = cluster.waitFor("the operator to reconcile the rollback")
                .until(() -> {
                    ClusterObject now = cluster.read();
                    return Finding.unless(now.unseenImage(), now);
                });
        TemplatePatches.deleteStuck(
                cluster.api(),
                cluster.pods().stream().filter(restored::outdates).toList());
    }

    private static void write(TemplateValue value, ClusterObject now, Patch patch) {
        if (value instanceof TemplateValue.Image image) {
            patch.at("/spec").put("imageName", image.image());
        } else if (value instanceof TemplateValue.Sizing sizing) {
            TemplatePatches.resize(patch.at("/spec"), now.template(), sizing);
        }
    }

    @Override
    public void releaseRollout() {
        cluster.edit(ClusterObject::releaseRollout);
    }

    /** Restarts the instances by setting the Cluster's restartedAt annotation to {@code mark}. Null is ignored: removing it would restart them again. */
    @Override
    public void markRestart(@Nullable String mark) {
        cluster.edit((now, patch) -> {
            if (mark != null && !Pods.hasAnnotation(now.resource(), ClusterObject.RESTARTED_AT, mark)) {
                patch.annotate(ClusterObject.RESTARTED_AT, mark);
            }
        });
    }

    @Override
    public SettingsStore settings(ComponentState state) {
        return new Parameters.NoFiles(state);
    }

    /** Raises the volume size in the Cluster and in the PVCs too, because CloudNativePG does not expand PVCs while an instance's disk is full. */
    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        cluster.edit((now, patch) -> new Volumes(now).grow(volume, size, patch));
        claims.forEach(claim -> Pvcs.grow(cluster.api(), cluster.ref().namespace(), claim, size));
    }

    @Override
    public void stop(@Nullable StopRecord record) {
        cluster.edit((now, patch) -> {
            if (!now.hibernated()) {
                patch.annotate(ClusterObject.HIBERNATION, "on");
                if (record != null) {
                    StopRecords.write(patch, NAME, record);
                }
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

    /** An instance's PVCs: data, optionally WAL, and one for each tablespace. The names are the pod's volume names. */
    record Volumes(ClusterObject cluster) implements Layout {
        private static final String DATA = "pgdata";
        private static final String WAL = "pg-wal";

        @Override
        public String member(int index) {
            return index < cluster.expected().size()
                    ? cluster.expected().get(index)
                    : "a new instance of " + cluster.name();
        }

        @Override
        public List<String> volumes() {
            return Stream.concat(
                            cluster.spec().hasNonNull("walStorage") ? Stream.of(DATA, WAL) : Stream.of(DATA),
                            cluster.spec().path("tablespaces").valueStream().map(Volumes::ofTablespace))
                    .toList();
        }

        @Override
        public String claim(String volume, String member) {
            return switch (volume) {
                case DATA -> member;
                case WAL -> member + "-wal";
                default -> member + "-" + volume;
            };
        }

        /** Raises the size in the Cluster's spec, which the operator uses for new PVCs. */
        void grow(String volume, String size, Patch patch) {
            if (volume.equals(DATA) || volume.equals(WAL)) {
                String field = volume.equals(DATA) ? "storage" : "walStorage";
                if (isSmaller(cluster.spec().path(field), size)) {
                    patch.at("/spec/" + field).put("size", size);
                }
                return;
            }
            JsonNode tablespaces = cluster.spec().path("tablespaces").deepCopy();
            for (JsonNode tablespace : tablespaces) {
                if (ofTablespace(tablespace).equals(volume) && isSmaller(tablespace.path("storage"), size)) {
                    tablespace.withObjectProperty("storage").put("size", size);
                    patch.at("/spec").set("tablespaces", tablespaces);
                }
            }
        }

        private boolean isSmaller(JsonNode storage, String size) {
            if (!storage.path("resizeInUseVolumes").asBoolean(true)) {
                throw new PermanentFailure(cluster.title()
                        + " sets resizeInUseVolumes to false, so its operator would not expand the PVCs");
            }
            return Quantities.compare(storage.path("size").asText("0"), size) < 0;
        }

        private static String ofTablespace(JsonNode tablespace) {
            String name = tablespace.path("name").asText();
            return "tbs-" + name.replaceFirst("^_", "1").replaceAll("[_$]", "-").toLowerCase(Locale.ROOT);
        }
    }
}
