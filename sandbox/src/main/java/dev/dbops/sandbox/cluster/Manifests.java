package dev.dbops.sandbox.cluster;

import dev.dbops.engine.Scripts;
import dev.dbops.sandbox.api.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;

/** Workloads for the simulation. Each call gives a new object, which may be changed before it is created. */
public final class Manifests {
    private Manifests() {}

    /** A cluster of one database, with its ConfigMap. */
    public static HasMetadata[] cluster(String name, int replicas) {
        return new HasMetadata[] {configuration(name), database(name, name, replicas)};
    }

    /** A StatefulSet with a profile, a PVC for each member, and the ConfigMap of the same name mounted at /etc/db. */
    public static StatefulSet database(String cluster, String name, int replicas) {
        return Json.parse(read("database.yaml", cluster, name, replicas), StatefulSet.class);
    }

    public static ConfigMap configuration(String name) {
        return Json.parse(read("configuration.yaml", name, name, 0), ConfigMap.class);
    }

    /** A Deployment without roles. */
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
