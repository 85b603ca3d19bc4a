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

/** Registers the Management Center workflows and activities on their own task queue, and runs the Kubernetes watches that signal them. */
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

    /** Adds workers to the factory, which must not have been started yet. An empty list of namespaces means all namespaces. */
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

    /** Signals the ManagementCenter's workflow after a delay, which merges a burst of changes into one signal. Retries while Temporal is down. */
    private void wakeAfter(Duration delay, CenterRef center) {
        if (!sender.isShutdown() && due.add(center)) {
            var unused = sender.schedule(() -> wakeOrRetry(center), delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void wakeOrRetry(CenterRef center) {
        // Clear the pending mark before signalling, so that a change that arrives meanwhile schedules another signal.
        due.remove(center);
        try {
            wake(center);
        } catch (RuntimeException e) {
            String cause = String.valueOf(e.getCause() == null ? e : e.getCause());
            LOG.warn("Cannot signal the workflow of ManagementCenter {}, and will try again: {}", center, cause);
            wakeAfter(RETRY, center);
        }
    }
}
