package dev.dbops.sandbox.cluster;

import dev.dbops.engine.Scripts;
import dev.dbops.sandbox.api.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;

/** Builds workloads for the simulation. Each call returns a new object, which a test may modify before creating it. */
public final class Manifests {
    private Manifests() {}

    /** Returns the ConfigMap and the StatefulSet of a cluster that has one database component. */
    public static HasMetadata[] cluster(String name, int replicas) {
        return new HasMetadata[] {configuration(name), database(name, name, replicas)};
    }

    /** Returns a StatefulSet with a dbops.dev/profile annotation, a PVC for each pod, and the ConfigMap of the same name mounted at /etc/db. */
    public static StatefulSet database(String cluster, String name, int replicas) {
        return Json.parse(read("database.yaml", cluster, name, replicas), StatefulSet.class);
    }

    public static ConfigMap configuration(String name) {
        return Json.parse(read("configuration.yaml", name, name, 0), ConfigMap.class);
    }

    /** Returns a stateless Deployment, whose pods have no primary or replica role. */
    public static Deployment proxy(String cluster, String name, int replicas) {
        return Json.parse(read("proxy.yaml", cluster, name, replicas), Deployment.class);
    }

    private static String read(String file, String cluster, String name, int replicas) {
        return Scripts.read(Manifests.class, file)
                .replace("$CLUSTER", cluster)
                .replace("$NAME", name)
                .replace("$REPLICAS", String.valueOf(replicas));
    }
}
