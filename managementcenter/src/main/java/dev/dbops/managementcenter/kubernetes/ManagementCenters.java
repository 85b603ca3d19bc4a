package dev.dbops.managementcenter.kubernetes;

import dev.dbops.kubernetes.RbacRules;
import dev.dbops.managementcenter.ApplyActivities;
import dev.dbops.managementcenter.ApplyWorkflowsImpl;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.ManagementCenterWorkflow;
import dev.dbops.managementcenter.ManagementCenterWorkflowImpl;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The workflows and activities of Management Centers, on a task queue of their own, and the watch that wakes them. */
public final class ManagementCenters implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ManagementCenters.class);
    private static final Duration BURST = Duration.ofMillis(300);
    private static final Duration RETRY = Duration.ofSeconds(5);

    public static final List<Class<?>> WORKFLOWS =
            List.of(ManagementCenterWorkflowImpl.class, ApplyWorkflowsImpl.class);

    public static final RbacRules RBAC_RULES = new RbacRules("management-centers", "managementCenters.enabled", false);

    private final WorkflowClient temporal;
    private final String taskQueue;
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
    private final Set<CenterRef> due = ConcurrentHashMap.newKeySet();
    private final CenterWatcher watcher;

    /** Registers with a factory that has not been started. An empty list of namespaces means all. */
    public ManagementCenters(
            WorkerFactory factory, String operationsQueue, KubernetesClient kubernetes, List<String> namespaces) {
        temporal = factory.getWorkflowClient();
        taskQueue = CenterRef.taskQueue(operationsQueue);
        watcher = new CenterWatcher(kubernetes, namespaces, center -> wakeAfter(BURST, center));
        Worker worker = factory.newWorker(taskQueue);
        worker.registerWorkflowImplementationTypes(WORKFLOWS.toArray(Class<?>[]::new));
        WorkerKeyPair keys = new WorkerKeyPair(taskQueue);
        ApplyActivities apply = new KubernetesApplyActivities(kubernetes, namespaces, this::wake, keys);
        worker.registerActivitiesImplementations(new KubernetesCenterActivities(kubernetes), apply);
        WorkerOptions.Builder options = WorkerOptions.newBuilder().setMaxConcurrentActivityTaskPollers(2);
        factory.newWorker(keys.taskQueue(), options.build()).registerActivitiesImplementations(apply);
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

    /** Turns a burst of changes to a resource into one signal, and retries it while Temporal is unreachable. */
    private void wakeAfter(Duration delay, CenterRef center) {
        if (!sender.isShutdown() && due.add(center)) {
            var unused = sender.schedule(() -> wakeOrRetry(center), delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void wakeOrRetry(CenterRef center) {
        // Removed first, so that a change during the call gets a signal of its own.
        due.remove(center);
        try {
            wake(center);
        } catch (RuntimeException e) {
            String cause = String.valueOf(e.getCause() == null ? e : e.getCause());
            LOG.warn("Cannot wake the workflow of {}, and will try again: {}", center, cause);
            wakeAfter(RETRY, center);
        }
    }
}
