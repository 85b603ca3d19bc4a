package dev.dbops.engine.postgres.migration;

import com.google.common.base.Ascii;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.migrate.MigrateRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.time.Durations;
import dev.dbops.watch.AutoStart;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowExecutionDescription;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowTargetOptions;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks after a pairing between operations. It ends one by starting 'dbops migrate --finish', so that the end is listed and notified. */
record PairingWatch(PairingStore store, AutoStart start) {
    /** How long after a failed attempt to end a pairing the next one starts. */
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMinutes(15);

    /** How long the activities of a terminated operation can run on, until a heartbeat stops them. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(7);

    /** Makes the current operation the pairing's owner. Refuses while another one is working on it. */
    PairingRecord claim(String id) {
        return store.update(id, record -> {
            runningOwner(record).filter(owner -> !record.owner().equals(self())).ifPresent(owner -> {
                throw new Refusal(owner + " is working on this migration; wait for it, or cancel it");
            });
            return record.with(self());
        });
    }

    /** Returns the cluster's pairing if the current operation owns it. */
    Optional<PairingRecord> owned(ClusterRef cluster) {
        return store.involving(cluster.name()).filter(record -> record.owner().equals(self()));
    }

    static PairingRecord.Owner self() {
        return new PairingRecord.Owner(
                Objects.requireNonNull(Heartbeat.info().getWorkflowId()),
                Objects.requireNonNull(Heartbeat.info().getWorkflowRunId()));
    }

    void ensureRunning(String id) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId("watch-migration-" + id)
                .setTaskQueue(start.taskQueue())
                .setWorkflowIdConflictPolicy(WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
                .build();
        start.temporal().newUntypedWorkflowStub("WatchPairing", options).start(store.namespace(), id);
    }

    /** Returns the operation that is working on the pairing, if one is. */
    Optional<String> runningOwner(PairingRecord record) {
        PairingRecord.Owner owner = record.owner();
        try {
            WorkflowStub run = start.temporal()
                    .newUntypedWorkflowStub(WorkflowTargetOptions.newBuilder()
                            .setWorkflowId(owner.id())
                            .setRunId(owner.runId())
                            .build());
            WorkflowExecutionDescription seen = run.describe();
            boolean terminated = seen.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_TERMINATED;
            Instant closed = seen.getCloseTime();
            return Optional.of(owner.id())
                    .filter(id -> closed == null
                            || (terminated && closed.plus(TIME_TO_STOP).isAfter(Instant.now())));
        } catch (WorkflowNotFoundException forgotten) {
            return Optional.empty();
        }
    }

    /** Returns the failure that makes Temporal call a polling activity again. */
    static ApplicationFailure notYet(String seen) {
        ApplicationFailure again = ApplicationFailure.newBuilder()
                .setType("Waiting")
                .setMessage(seen)
                .setCategory(ApplicationErrorCategory.BENIGN)
                .build();
        again.setStackTrace(new StackTraceElement[0]);
        return again;
    }

    /** Returns why the standby can never catch up again, as far as the sides that answer show. */
    Optional<String> damage(PairingRecord record) {
        return damage(record, read(record, record.live()), read(record, record.standby()));
    }

    Optional<String> damage(PairingRecord record, Optional<Side> live, Optional<Side> standby) {
        if (live.isPresent() && standby.isPresent()) {
            return new Pair(store, record, live.get(), standby.get()).damage();
        }
        return live.or(() -> standby)
                .flatMap(side -> Pair.damage(record, side))
                .or(() -> Stream.of(record.live(), record.standby())
                        .filter(name -> !store.clusters().exists(store.ref(name)))
                        .map(name -> name + " has been deleted")
                        .findFirst());
    }

    private Optional<Side> read(PairingRecord record, String cluster) {
        return Side.readIfAnswers(store.clusters(), store.ref(cluster), record.id());
    }

    void lookAfter(PairingRecord record) {
        boolean owned = runningOwner(record).isPresent();
        if (record.status().cuttingOver() && owned) {
            return;
        }
        List<String> existing = Stream.of(record.live(), record.standby())
                .filter(name -> store.clusters().exists(store.ref(name)))
                .toList();
        if (existing.isEmpty()) {
            store.delete(record.id());
            return;
        } else if (record.status().cuttingOver() && existing.size() == 2) {
            new Settlement(store, record.id()).settle(true);
            return;
        }
        Optional<Side> live = read(record, record.live());
        Optional<Side> standby = read(record, record.standby());
        Optional<Pair> pair = live.flatMap(one -> standby.map(other -> new Pair(store, record, one, other)));
        Optional<String> damage = damage(record, live, standby);
        if (!store.find(record.id()).equals(Optional.of(record))) {
            return;
        }
        if (damage.isEmpty()) {
            pair.ifPresentOrElse(
                    both -> new Replication(both).maintain(),
                    () -> live.filter(side -> !side.state().walGuarded())
                            .ifPresent(side -> Replication.guardWal(record, side)));
        }
        if (!owned) {
            whyEnd(record, damage).ifPresent(why -> finish(record, existing.get(0), why));
        }
    }

    private static Optional<String> whyEnd(PairingRecord record, Optional<String> damage) {
        Instant until = record.status().until();
        if (record.neverCutOver()) {
            return Optional.of(record.owner().id() + " ended before the cut-over, and did not clean up");
        }
        return damage.or(() -> Optional.of("the way back was to be kept for "
                        + Durations.format(record.terms().keepFor()))
                .filter(any -> until != null && Instant.now().isAfter(until)));
    }

    /** The id repeats until the next attempt is due. An attempt that waits for approval owns nothing yet, so it is waited for here. */
    private void finish(PairingRecord record, String cluster, String why) {
        MigrateRequest request = MigrateRequest.finish(
                Target.of(store.namespace(), cluster), Options.DEFAULT.withReason(Ascii.truncate(why, 450, "...")));
        for (int attempt = 1; ; attempt++) {
            String id = "finish-migration-" + record.id() + "-" + attempt;
            try {
                Instant closed =
                        start.temporal().newUntypedWorkflowStub(id).describe().getCloseTime();
                if (closed == null || closed.plus(BETWEEN_ATTEMPTS).isAfter(Instant.now())) {
                    return;
                }
            } catch (WorkflowNotFoundException due) {
                start.once(id, request, "dbops migrate");
                return;
            }
        }
    }
}
