package dev.dbops.platform.operators;

import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** spotahome's redis-operator: Redis in the StatefulSet rfr-NAME, and Sentinels in the Deployment rfs-NAME. */
record Spotahome() implements Operator {
    private static final String CLUSTER = "redisfailovers.databases.spotahome.com/name";

    @Override
    public String name() {
        return "spotahome";
    }

    @Override
    public Optional<Part> partOf(HasMetadata workload, List<HasMetadata> namespace) {
        return Pods.label(workload, CLUSTER).flatMap(cluster -> {
            Resource owner = new Resource(this, "RedisFailover", cluster);
            if (Pods.name(workload).startsWith("rfr-")) {
                Fields redis = fields("spec.redis", "spec.redis.storage.persistentVolumeClaim");
                return Optional.of(new Part(workload, owner, Part.Type.DATABASE, redis));
            }
            return Pods.name(workload).startsWith("rfs-")
                    ? Optional.of(new Part(workload, owner, Part.Type.HELPER, fields("spec.sentinel", null)))
                    : Optional.empty();
        });
    }

    @Override
    public String withoutRoles(Part database) {
        return "dbops finds no Sentinels that monitor this Redis, which is normal while spec.bootstrapNode is set";
    }

    private static Fields fields(String section, @Nullable String storage) {
        return new Fields(
                section + ".replicas (where the operator takes 0 to mean 3)",
                section + ".replicas",
                section + ".resources",
                section + ".image",
                section + ".customConfig",
                storage);
    }
}
