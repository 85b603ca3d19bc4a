package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
import io.temporal.failure.ActivityFailure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Evicts pods by UID, so that none can be restarted twice, and waits for their replacements. */
public record RestartMembers(String component, List<PodId> pods, boolean outage) implements Step {
    private static final Duration WAIT_WHEN_CANCELLED = Duration.ofMinutes(1);

    @Override
    public Label label() {
        return Label.of("restart " + Names.list(names()), "restart", component, names());
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.members(cluster.component(component), names())
                .with(new Disturbance.Replacement(component, names()));
    }

    @Override
    public Outcome run(Run run) {
        try {
            evict(run);
            Optional.ofNullable(run.activities(MemberActivities.class).awaitReplaced(run.scope(component), pods))
                    .ifPresent(run::warn);
        } catch (ActivityFailure failure) {
            if (Failures.isCancellation(failure)) {
                run.uninterrupted(() -> reachSafePoint(run));
            }
            throw failure;
        }
        run.checkData(component);
        return Outcome.done(run.unasked(component) ? "replaced and Ready" : "replaced and healthy");
    }

    private void evict(Run run) {
        if (run.activities(MemberActivities.class).evict(run.scope(component), pods, outage)) {
            return;
        }
        // A failover since the plan was made has put the primary here.
        run.beforeTouchingPrimary(component);
        MovePrimary.awayFrom(component, outage ? stillOld(run) : names()).run(run);
        if (!run.activities(MemberActivities.class).evict(run.scope(component), pods, outage)) {
            throw new PermanentFailure("the primary keeps returning to " + Names.list(names())
                    + "; find out what moves it, then try again");
        }
    }

    private List<String> stillOld(Run run) {
        return run.observe().component(component).members().stream()
                .filter(member -> pods.contains(member.pod()))
                .map(Member::name)
                .toList();
    }

    private void reachSafePoint(Run run) {
        try {
            run.activities(MemberActivities.class).awaitMembers(run.scope(component, WAIT_WHEN_CANCELLED), names());
        } catch (ActivityFailure notBack) {
            run.warn(Failures.message(notBack));
        }
    }

    private List<String> names() {
        return pods.stream().map(PodId::name).toList();
    }
}
