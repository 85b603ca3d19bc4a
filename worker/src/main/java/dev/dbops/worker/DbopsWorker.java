package dev.dbops.worker;

import dev.dbops.activities.LastErrors;
import dev.dbops.activities.LiveBackupActivities;
import dev.dbops.activities.LiveClusterActivities;
import dev.dbops.activities.LiveDataActivities;
import dev.dbops.activities.LiveFailoverActivities;
import dev.dbops.activities.LiveFleetActivities;
import dev.dbops.activities.LiveHandoverActivities;
import dev.dbops.activities.LiveInventoryActivities;
import dev.dbops.activities.LiveMemberActivities;
import dev.dbops.activities.LivePostconditionActivities;
import dev.dbops.activities.LivePrimaryRestartActivities;
import dev.dbops.activities.LiveRebuildActivities;
import dev.dbops.activities.LiveRejoinActivities;
import dev.dbops.activities.LiveServiceActivities;
import dev.dbops.activities.LiveVolumeActivities;
import dev.dbops.activities.LiveWorkloadActivities;
import dev.dbops.activities.doctor.LiveDoctorActivities;
import dev.dbops.activities.queue.LeaseManifestActivities;
import dev.dbops.activities.queue.LeaseQueueActivities;
import dev.dbops.activities.queue.QueueFence;
import dev.dbops.attempt.AttemptInterceptor;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.node.CordonWatcher;
import dev.dbops.node.EvictionGuard;
import dev.dbops.node.LiveNodeActivities;
import dev.dbops.platform.Clusters;
import dev.dbops.pooler.LivePoolerActivities;
import dev.dbops.recovery.LiveCopyActivities;
import dev.dbops.recovery.LiveRestoreActivities;
import dev.dbops.registry.Engines;
import dev.dbops.registry.Registry;
import dev.dbops.revision.LiveRevisionActivities;
import dev.dbops.revision.RolloutWatcher;
import dev.dbops.settings.LiveSealingActivities;
import dev.dbops.settings.LiveSettingsActivities;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.Platform;
import dev.dbops.temporal.Payloads;
import dev.dbops.watch.AutoStart;
import dev.dbops.worker.access.LiveIdentityActivities;
import dev.dbops.worker.access.UnsignedWrites;
import dev.dbops.worker.access.Verifier;
import dev.dbops.worker.notify.Notifier;
import dev.dbops.worker.notify.Webhook;
import io.temporal.client.WorkflowClient;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A Temporal worker that runs all of dbops' workflows and activities, for one task queue and one Kubernetes cluster. */
public final class DbopsWorker implements AutoCloseable {

    /**
     * How often activities send heartbeats, which is how they learn that their workflow was terminated. They must stop within five seconds, after
     * which the cluster's next operation starts. A shorter interval would cost more, because Temporal Cloud bills each heartbeat.
     */
    private static final Duration HEARTBEAT_EVERY = Duration.ofSeconds(3);

    /** Temporal's deadlock detection timeout. The default of one second is too short for a busy machine to load the first workflow's classes. */
    private static final Duration DEADLOCK_AFTER = Duration.ofSeconds(8);

    private final List<RbacRules> plugInRules = new CopyOnWriteArrayList<>();
    private final WorkerFactory factory;
    private final Worker worker;
    private final Clusters clusters;
    private final LeaseQueueActivities queue;
    private final Notifier notifier;
    private final LiveIdentityActivities identities;
    private AutoStart.Attester attester = (name, request, id) -> null;
    private final List<Runnable> stopWatching = new CopyOnWriteArrayList<>();

    public DbopsWorker(WorkflowClient temporal, String taskQueue, Kubernetes kubernetes) {
        this(temporal, taskQueue, kubernetes, Engines::recognise);
    }

    /** Creates a worker with a custom way of recognising which database engine a workload runs. */
    public DbopsWorker(WorkflowClient temporal, String taskQueue, Kubernetes kubernetes, EngineKind.Finder engines) {
        List<Platform> platforms = Registry.platforms(kubernetes.api(), engines);
        clusters = new Clusters(kubernetes, platforms);
        queue = new LeaseQueueActivities(clusters, temporal);
        SearchAttributeSetup searchAttributes = new SearchAttributeSetup(temporal);
        LiveDoctorActivities doctor =
                new LiveDoctorActivities(kubernetes, platforms, plugInRules, searchAttributes::usable);
        notifier = new Notifier(temporal, taskQueue);
        identities = new LiveIdentityActivities(temporal);
        List<Object> activities = List.of(
                notifier,
                identities,
                queue,
                new LeaseManifestActivities(kubernetes.api()),
                new LivePostconditionActivities(clusters),
                new LiveDataActivities(clusters),
                new LiveBackupActivities(clusters),
                new LiveCopyActivities(clusters),
                new LiveRestoreActivities(clusters),
                new LiveClusterActivities(clusters, queue, searchAttributes::usable),
                doctor,
                new LiveInventoryActivities(clusters, queue, doctor),
                new LiveFleetActivities(clusters, temporal),
                new LiveMemberActivities(clusters),
                new LiveHandoverActivities(clusters),
                new LivePrimaryRestartActivities(clusters),
                new LivePoolerActivities(clusters),
                new LiveNodeActivities(clusters),
                Registry.migrations(clusters, () -> new AutoStart(temporal, taskQueue, attester)),
                new LiveFailoverActivities(clusters),
                new LiveRejoinActivities(clusters),
                new LiveRebuildActivities(clusters),
                new LiveRevisionActivities(clusters),
                new LiveSealingActivities(clusters),
                new LiveSettingsActivities(clusters),
                new LiveWorkloadActivities(clusters),
                new LiveServiceActivities(clusters),
                new LiveVolumeActivities(clusters));
        factory = WorkerFactory.newInstance(
                temporal,
                WorkerFactoryOptions.newBuilder()
                        // Temporal makes the last interceptor in this list the outermost.
                        .setWorkerInterceptors(
                                new LastErrors(clusters),
                                new QueueFence(clusters, activities),
                                new UnsignedWrites(identities),
                                new LogTags(),
                                new AttemptInterceptor())
                        .build());
        worker = factory.newWorker(
                taskQueue,
                WorkerOptions.newBuilder()
                        .setMaxHeartbeatThrottleInterval(HEARTBEAT_EVERY)
                        .setDefaultDeadlockDetectionTimeout(DEADLOCK_AFTER.toMillis())
                        .build());
        worker.registerWorkflowImplementationTypes(Registry.WORKFLOWS.toArray(Class<?>[]::new));
        worker.registerActivitiesImplementations(activities.toArray());
    }

    /** Returns the Temporal worker, so that callers can register more workflows or activities before {@link #start}. */
    public Worker worker() {
        return worker;
    }

    /** Returns the factory for adding a task queue before {@link #start}, and makes 'dbops doctor' check the given RBAC permissions too. */
    public WorkerFactory plugIn(RbacRules needed) {
        plugInRules.add(needed);
        return factory;
    }

    /** Sends notifications about operations to the given webhook. Call this before {@link #start}. */
    public void postTo(Webhook webhook) {
        notifier.postTo(webhook);
    }

    /** Makes the worker check the names that Kubernetes authenticated, and sign its own automatic runs. Call this before {@link #start}. */
    public void verifyWith(Verifier verifier) {
        identities.use(verifier);
        attester = (name, request, id) -> verifier.runs()
                .forAnnotation(
                        name,
                        request.type().workflowType(),
                        id,
                        Payloads.converter().toPayloads(request).orElseThrow());
    }

    Clusters clusters() {
        return clusters;
    }

    public void start() {
        factory.start();
    }

    /** Starts the watchers that launch operations for workloads annotated dbops.dev/rollout: auto or dbops.dev/drain: auto. */
    public void watch() {
        AutoStart start = autoStart();
        stopWatching.add(new RolloutWatcher(clusters, start)::close);
        stopWatching.add(new CordonWatcher(clusters, start)::close);
    }

    /** Returns what the eviction webhook asks. */
    public EvictionGuard evictionGuard() {
        return new EvictionGuard(clusters, queue, autoStart());
    }

    private AutoStart autoStart() {
        return new AutoStart(factory.getWorkflowClient(), worker.getTaskQueue(), attester);
    }

    /** Shuts the worker down. Each waiting activity stops at its next heartbeat, and Temporal then retries it on another worker. */
    @Override
    public void close() {
        stopWatching.forEach(Runnable::run);
        factory.shutdown();
        factory.awaitTermination(20, TimeUnit.SECONDS);
    }
}
