package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.plan.Label;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.time.Duration;
import java.util.List;

/**
 * Waits until every member is healthy, with one primary and the replicas replicating from it.
 *
 * @param excused members that need not become healthy, because they were already unhealthy and the operation does not touch them
 */
public record AwaitHealthy(String component, boolean upToDate, List<String> excused) implements Step.Passive {
    public AwaitHealthy(String component, boolean upToDate) {
        this(component, upToDate, List.of());
    }

    @Override
    public Label label() {
        return Label.of("wait until " + component + " is healthy", "await-healthy", component);
    }

    @Override
    public String nameIn(Cluster cluster) {
        return cluster.component(component).database().unasked() ? "wait until " + component + " is Ready" : name();
    }

    @Override
    public Outcome run(StepContext context) {
        Duration stall = context.scope(component).limit();
        Component seen = context.activities(MemberActivities.class)
                .awaitHealthy(context.scopeUntilDeadline(component), upToDate, excused, stall);
        context.checkData(component);
        context.expect(new Postcondition.Serves(component, excused));
        seen.problem()
                .ifPresent(
                        problem -> context.warn("this problem existed before the operation, and remains: " + problem));
        boolean unchecked = seen.database().unasked();
        String message = seen.membersWhere(Member::healthy).size() + " of " + seen.replicas()
                + (unchecked ? " members Ready" : " members healthy");
        message += seen.primary().isPresent() ? ", " + seen.primaryOr("") + " is primary" : "";
        if (unchecked) {
            message += seen.database().checksData()
                    ? "; roles and replication were not checked"
                    : "; the database was not checked";
        }
        return Outcome.done(message);
    }
}
