package dev.dbops.managementcenter.kubernetes;

import dev.dbops.kubernetes.RbacRules;
import dev.dbops.managementcenter.ApplyActivities;
import dev.dbops.managementcenter.ApplyWorkflowImpl;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.KeyWorkflowImpl;
import dev.dbops.managementcenter.ManagementCenterWorkflow;
import dev.dbops.managementcenter.ManagementCenterWorkflowImpl;
import dev.dbops.managementcenter.StoreWorkflowImpl;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** The workflows and activities of Management Centers, on a task queue of their own, and the watch that wakes them. */
public final class ManagementCenters implements AutoCloseable {
    public static final List<Class<?>> WORKFLOWS = List.of(
            ManagementCenterWorkflowImpl.class,
            KeyWorkflowImpl.class,
            StoreWorkflowImpl.class,
            ApplyWorkflowImpl.class);

    public static final RbacRules RBAC_RULES = new RbacRules("management-centers", "managementCenters.enabled", false);

    private final WorkflowClient temporal;
    private final String taskQueue;
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
    private final CenterWatcher watcher;

    /** Registers with a factory that has not been started. An empty list of namespaces means all. */
    public ManagementCenters(
            WorkerFactory factory, String operationsQueue, KubernetesClient kubernetes, List<String> namespaces) {
        temporal = factory.getWorkflowClient();
        taskQueue = CenterRef.taskQueue(operationsQueue);
        watcher = new CenterWatcher(kubernetes, namespaces, new Wakeups(this::wake, sender));
        Worker worker = factory.newWorker(taskQueue);
        worker.registerWorkflowImplementationTypes(WORKFLOWS.toArray(Class<?>[]::new));
        WorkerKeyPair keys = new WorkerKeyPair(taskQueue);
        ApplyActivities apply = new KubernetesApplyActivities(kubernetes, namespaces, this::wake, keys);
        worker.registerActivitiesImplementations(new KubernetesCenterActivities(kubernetes), apply);
        factory.newWorker(
                        keys.taskQueue(),
                        WorkerOptions.newBuilder()
                                .setMaxConcurrentActivityTaskPollers(2)
                                .build())
                .registerActivitiesImplementations(apply);
    }

    public void watch() {
        watcher.start();
    }

    @Override
    public void close() {
        watcher.close();
        sender.shutdownNow();
    }

    private void wake(CenterRef center) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(center.workflowId(taskQueue))
                .setTaskQueue(taskQueue)
                .build();
        WorkflowStub.fromTyped(temporal.newWorkflowStub(ManagementCenterWorkflow.class, options))
                .signalWithStart("wake", new Object[0], new Object[] {center, null});
    }
}
