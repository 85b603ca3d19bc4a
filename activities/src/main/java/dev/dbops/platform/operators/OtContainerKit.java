package dev.dbops.platform.operators;

import dev.dbops.cluster.Obstacle;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * OT-container-kit's redis-operator. A RedisReplication NAME creates the StatefulSet NAME, and NAME-s if it has built-in Sentinels.
 * A RedisSentinel NAME creates NAME-sentinel. A RedisCluster NAME creates NAME-leader and NAME-follower.
 */
record OtContainerKit() implements Operator {
    private static final String SETUP = "redis_setup_type";
    private static final String SENTINEL_OF = "dbops.dev/sentinel-of";

    private static final Fields REDIS = fields("spec.redisConfig", "spec.storage.volumeClaimTemplate");
    private static final Fields SENTINELS = fields("spec.redisSentinelConfig", null);
    private static final Fields OWN_SENTINELS = new Fields(
            "spec.sentinel.size",
            "spec.sentinel.size",
            "spec.sentinel.resources",
            "spec.sentinel.image",
            "spec.sentinel",
            null);

    @Override
    public String name() {
        return "OT-container-kit";
    }

    @Override
    public Optional<Part> partOf(HasMetadata workload, List<HasMetadata> namespace) {
        String name = Pods.name(workload);
        return switch (Pods.label(workload, SETUP).orElse("")) {
            case "replication" -> Optional.of(new Part(workload, replication(name), Part.Type.DATABASE, REDIS));
            case "cluster" -> {
                Resource owner = new Resource(this, "RedisCluster", name.replaceFirst("-(leader|follower)$", ""));
                yield Optional.of(new Part(workload, owner, Part.Type.SHARDS, REDIS));
            }
            case "sentinel" -> Optional.of(sentinels(workload, namespace));
            default -> Optional.empty();
        };
    }

    /** Fills in redis-server or redis-sentinel as the command, so that dbops can detect Redis. The operator relies on the image's entrypoint. */
    @Override
    public Container asStarted(Part part, Container container) {
        String server = part.holdsData() ? "redis-server" : "redis-sentinel";
        return container.getCommand().isEmpty()
                ? new ContainerBuilder(container).withCommand(server).build()
                : container;
    }

    @Override
    public String withoutRoles(Part database) {
        return database.type() == Part.Type.SHARDS
                ? "it runs Redis Cluster, whose shards dbops cannot switch over"
                : "the operator sets its roles, and dbops finds no Sentinel through which to switch over; if a RedisSentinel"
                        + " monitors this Redis, give the RedisSentinel the annotation " + SENTINEL_OF + "="
                        + database.cluster().name();
    }

    /** Refuses to restart a two-member Redis: a new pod starts as a primary, and the operator then cannot tell which primary has the data. */
    @Override
    public Optional<Obstacle> restartObstacle(Part database, int members) {
        String reason = "with one of its two members replaced, the operator sees two primaries without a replica and"
                + " may keep the stale one; raise spec.clusterSize to 3 first";
        return members == 2 ? Obstacle.of(reason) : Optional.empty();
    }

    private Part sentinels(HasMetadata workload, List<HasMetadata> namespace) {
        String name = Pods.name(workload);
        if (name.endsWith("-s")) {
            return new Part(workload, replication(name.replaceFirst("-s$", "")), Part.Type.HELPER, OWN_SENTINELS);
        }
        Resource owner = new Resource(this, "RedisSentinel", name.replaceFirst("-sentinel$", ""));
        Resource cluster =
                watched(workload, owner, namespace).map(this::replication).orElse(owner);
        return new Part(workload, cluster, owner, Part.Type.HELPER, SENTINELS);
    }

    /** Guesses which RedisReplication the Sentinels monitor, from annotations and names. dbops confirms that with the Sentinels before any change. */
    private static Optional<String> watched(HasMetadata sentinels, Resource owner, List<HasMetadata> namespace) {
        Set<String> replications = Pods.namesWhere(namespace, each -> Pods.hasLabel(each, SETUP, "replication"));
        String fallback = replications.size() == 1 ? replications.iterator().next() : owner.name();
        String name = Pods.annotation(sentinels, SENTINEL_OF).orElse(fallback).strip();
        return replications.contains(name) ? Optional.of(name) : Optional.empty();
    }

    private Resource replication(String name) {
        return new Resource(this, "RedisReplication", name);
    }

    private static Fields fields(String settings, @Nullable String storage) {
        String size = "spec.clusterSize";
        String config = "spec.kubernetesConfig";
        return new Fields(size, size, config + ".resources", config + ".image", settings, storage);
    }
}
