package dev.dbops.worker;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.managementcenter.kubernetes.ManagementCenters;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The worker's flags that turn on its controller for Hazelcast ManagementCenter resources. */
public final class ManagementCenterOptions {
    @Option(
            names = "--management-centers",
            description =
                    "Also runs Hazelcast ManagementCenter resources. Do not use it together with Hazelcast's operator.")
    private boolean enabled;

    @Option(
            names = "--management-centers-in",
            paramLabel = "NAMESPACE",
            split = ",",
            description = "The same, but only in these namespaces.")
    private List<String> namespaces = new ArrayList<>();

    boolean asked() {
        return enabled || !namespaces.isEmpty();
    }

    public void startIfAsked(DbopsWorker worker, String taskQueue, Kubernetes kubernetes) {
        if (asked()) {
            namespaces.forEach(Names::requireNamespace);
            List<String> served = kubernetes.namespaces();
            if (!served.isEmpty() && !served.containsAll(namespaces)) {
                throw new Refusal(
                        "--management-centers-in names a namespace that this worker does not serve; add it to --namespaces");
            }
            ManagementCenters centers = new ManagementCenters(
                    worker.plugIn(ManagementCenters.RBAC_RULES),
                    taskQueue,
                    kubernetes.api(),
                    namespaces.isEmpty() ? served : namespaces);
            Runtime.getRuntime().addShutdownHook(new Thread(centers::close));
            centers.watch();
        }
    }
}
