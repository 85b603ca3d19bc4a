package dev.dbops.worker.managementcenter;

import dev.dbops.cluster.Names;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.temporal.worker.WorkerFactory;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The worker's flags for Management Centers. */
public final class ManagementCenterOptions {
    @Option(
            names = "--management-centers",
            description = "Also runs Hazelcast ManagementCenter resources. Never beside Hazelcast's operator.")
    private boolean enabled;

    @Option(
            names = "--management-centers-in",
            paramLabel = "NAMESPACE",
            split = ",",
            description = "The same, but only in these namespaces.")
    private List<String> namespaces = new ArrayList<>();

    public void startIfAsked(WorkerFactory factory, String taskQueue, KubernetesClient kubernetes) {
        if (enabled || !namespaces.isEmpty()) {
            namespaces.forEach(Names::requireNamespace);
            ManagementCenters centers = new ManagementCenters(factory, taskQueue, kubernetes, namespaces);
            Runtime.getRuntime().addShutdownHook(new Thread(centers::close));
            centers.watch();
        }
    }
}
