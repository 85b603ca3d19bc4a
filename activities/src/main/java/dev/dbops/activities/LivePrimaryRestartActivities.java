package dev.dbops.activities;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.steps.PrimaryRestartActivities;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Restarts a primary that cannot be switched over. PgBouncer is paused and resumed in the same activity, so clients never wait on Temporal. */
public record LivePrimaryRestartActivities(Clusters clusters) implements PrimaryRestartActivities {
    /** How long clients stay paused for a Deployment's controller that has not begun to replace the pod, as when the Deployment is paused. */
    private static final Duration TIME_TO_BEGIN = Duration.ofSeconds(10);

    @Override
    public Restarted evictPrimary(Scope scope, PodId pod, @Nullable PlannedPause promise) {
        LiveComponent live = clusters.component(scope);
        LiveComponent.Snapshot before =
                live.await("it to be safe to restart " + pod.name(), scope.limit(), snapshot -> {
                    List<Member> going = remaining(snapshot, pod);
                    return going.isEmpty()
                            ? Finding.found(snapshot)
                            : Finding.unless(
                                    new EvictionChecks(clusters, scope, live).whyNot(snapshot, going, false), snapshot);
                });
        List<Member> going = remaining(before, pod);
        return restart(
                scope,
                live,
                before,
                going,
                promise,
                () -> Evictions.evict(before.state(), live.engine(), before.component(), going)
                        .ifPresent(refused -> {
                            throw new IllegalStateException(refused.reason());
                        }));
    }

    @Override
    public Restarted changeTemplateOfPrimary(
            Scope scope, TemplateValue from, TemplateValue to, TemplateValue fallback, @Nullable PlannedPause promise) {
        return byController(
                scope,
                promise,
                workload -> to.holdsIn(workload.template()),
                managed -> managed.changeTemplate(from, to, fallback));
    }

    @Override
    public Restarted markRestartOfPrimary(Scope scope, @Nullable String mark, @Nullable PlannedPause promise) {
        return byController(
                scope,
                promise,
                workload -> Objects.equals(workload.restartMark(), mark),
                managed -> managed.markRestart(mark));
    }

    private Restarted byController(
            Scope scope,
            @Nullable PlannedPause promise,
            Predicate<Workload> written,
            Consumer<ManagedComponent> write) {
        LiveComponent live = clusters.component(scope);
        LiveComponent.Snapshot before = live.snapshot();
        List<Member> going = before.component()
                .membersWhere(member ->
                        member.leads() && !written.test(before.component().workload()));
        return restart(scope, live, before, going, promise, () -> write.accept(live.managed()));
    }

    private static List<Member> remaining(LiveComponent.Snapshot snapshot, PodId id) {
        boolean gone = snapshot.state().pod(id).map(Pods::terminating).orElse(true);
        return snapshot.component().membersWhere(member -> !gone && member.pod().equals(id));
    }

    /** Makes the change with PgBouncer paused. {@code going} is empty if no primary is running, or an earlier attempt has made the change. */
    private Restarted restart(
            Scope scope,
            LiveComponent live,
            LiveComponent.Snapshot before,
            List<Member> going,
            @Nullable PlannedPause promise,
            Runnable change) {
        ClientHold hold = new ClientHold(clusters, scope, live, promise);
        List<PodId> old = going.stream().map(Member::pod).toList();
        try (Shutdowns shutdowns = new Shutdowns(live.engine())) {
            if (!old.isEmpty()) {
                live.engine()
                        .restartHooks()
                        .beforeReplacing(
                                before.state(),
                                old.stream().map(before.state()::requirePod).toList());
                shutdowns.follow(before.state(), old);
                hold.prepare(before);
                hold.begin();
            }
            change.run();
            if (old.isEmpty() && !Heartbeat.isRetry()) {
                return new Restarted(hold.abandon(), null, null);
            }
            Optional<Outage> outage =
                    awaitSuccessor(live, old, Durations.shorter(ClientHold.RESTART_LIMIT, scope.limit()));
            PauseResult pause = outage.filter(Outage::over).isPresent() ? hold.end(Member::healthy) : hold.abandon();
            LiveComponent.Snapshot after = live.snapshot();
            Optional<String> killed = shutdowns.record(
                    after.state(), after.component().membersWhere(member -> !old.contains(member.pod())));
            return new Restarted(pause, old.isEmpty() ? null : outage.orElse(null), killed.orElse(null));
        } catch (RuntimeException failure) {
            throw hold.abandonAfter(failure);
        }
    }

    /** Waits a while for a new pod to be the healthy primary; a later step reports why none is. Returns empty if the old pod has stayed. */
    private static Optional<Outage> awaitSuccessor(LiveComponent live, List<PodId> old, Duration limit) {
        Duration start = Heartbeat.spent();
        Duration never = Heartbeat.spentInAll().plus(limit).plusMinutes(5);
        return live.await("the primary to come back", never, snapshot -> {
            Duration waited = Heartbeat.spent().minus(start);
            Component now = snapshot.component();
            if (now.primary()
                    .filter(primary -> primary.healthy() && !old.contains(primary.pod()))
                    .isPresent()) {
                return Finding.found(Optional.of(new Outage(waited, true)));
            }
            boolean untouched =
                    old.stream().anyMatch(pod -> !remaining(snapshot, pod).isEmpty());
            boolean hopeless =
                    now.anyMember(Member::cannotStart) || waited.compareTo(untouched ? TIME_TO_BEGIN : limit) >= 0;
            return hopeless
                    ? Finding.found(Optional.of(new Outage(waited, false)).filter(any -> !untouched))
                    : Finding.notYet("the primary is restarting");
        });
    }
}
