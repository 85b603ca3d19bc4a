package dev.dbops.operation;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cluster and components that an operation acts on. An empty list of components means all of them. */
public record Target(String namespace, String cluster, List<String> components) {
    public Target {
        namespace = Names.requireNamespace(requireNonNullElse(namespace, "default"));
        Names.require("cluster", cluster);
        components = Names.requireAll("component", components);
    }

    public static Target of(String namespace, String cluster, String... components) {
        return new Target(namespace, cluster, List.of(components));
    }

    public static void require(@Nullable Target target) {
        if (target == null) {
            throw new Refusal(
                    "the request has no target, such as \"target\": {\"namespace\": \"default\", \"cluster\": \"pg\"}");
        }
    }

    public ClusterRef ref() {
        return new ClusterRef(namespace, cluster);
    }
}
