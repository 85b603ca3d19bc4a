package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import io.temporal.failure.ActivityFailure;
import java.time.Duration;
import java.util.List;

/** The step that evicts pods and waits for their replacements. Pods are identified by UID, so that a retry cannot restart a member twice. */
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
    public Outcome run(StepContext context) {
        String downtime;
        try {
            downtime = evict(context);
            String warning = context.activities(MemberActivities.class).awaitReplaced(context.scope(component), pods);
            if (warning != null) {
                context.warn(warning);
            }
        } catch (ActivityFailure failure) {
            if (Failures.isCancellation(failure)) {
                context.uninterrupted(() -> reachSafePoint(context));
            }
            throw failure;
        }
        context.checkData(component);
        boolean unchecked = context.lastSeen().component(component).database().unasked();
        return Outcome.done((unchecked ? "replaced and Ready" : "replaced and healthy") + downtime);
    }

    /** Evicts the pods. If that restarted a primary with fixed roles, returns the text that reports its outage. */
    private String evict(StepContext context) {
        if (context.activities(MemberActivities.class).evict(context.scope(component), pods, outage)) {
            return "";
        }
        Component planned = context.lastSeen().component(component);
        if (planned.hasFixedRoles()) {
            if (!planned.includesFixedPrimary(names())) {
                context.beforeTouchingPrimary(component);
            }
            return new PrimaryRestart(context, component).evict(pods.get(0));
        }
        // A failover since planning has made one of these pods the primary.
        context.beforeTouchingPrimary(component);
        List<String> notReplaced = outage
                ? context.observe().component(component).namesWhere(member -> pods.contains(member.pod()))
                : names();
        MovePrimary.awayFrom(component, notReplaced).run(context);
        if (!context.activities(MemberActivities.class).evict(context.scope(component), pods, outage)) {
            throw new PermanentFailure("the primary role keeps moving back to " + Names.list(names())
                    + "; check whether the database is configured to prefer that member, then try again");
        }
        return "";
    }

    private void reachSafePoint(StepContext context) {
        try {
            context.activities(MemberActivities.class)
                    .awaitMembers(context.scope(component, WAIT_WHEN_CANCELLED), names());
        } catch (ActivityFailure notBack) {
            context.warn(Failures.message(notBack));
        }
    }

    public List<String> names() {
        return pods.stream().map(PodId::name).toList();
    }

    /** A step that wraps a {@link RestartMembers} step to add its own checks. */
    public interface Wrapper extends Step {
        RestartMembers restart();

        @Override
        default Label label() {
            return restart().label();
        }

        @Override
        default Impact impact(Cluster cluster) {
            return restart().impact(cluster);
        }
    }
}
