package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.plan.Label;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;

/**
 * The look on which success rests: every member, one primary, and the replicas following it.
 *
 * @param excused members that were unwell before, and that the operation does not touch
 */
public record AwaitHealthy(String component, boolean upToDate, List<String> excused) implements Step.Passive {
    public AwaitHealthy(String component, boolean upToDate) {
        this(component, upToDate, List.of());
    }

    @Override
    public Label label() {
        return Label.of("see " + component + " healthy", "await-healthy", component);
    }

    @Override
    public String nameIn(Cluster cluster) {
        return cluster.component(component).database().unasked() ? "see " + component + " Ready" : name();
    }

    @Override
    public Outcome run(StepContext context) {
        Component seen = context.activities(MemberActivities.class)
                .awaitHealthy(
                        context.scopeUntilDeadline(component),
                        upToDate,
                        excused,
                        context.scope(component).limit());
        context.checkData(component);
        context.expect(new Postcondition.Serves(component, excused));
        seen.problem().ifPresent(problem -> context.warn("as before the operation, " + problem));
        return Outcome.done(seen.members().stream().filter(Member::healthy).count() + " of "
                + seen.workload().replicas() + (seen.database().unasked() ? " members Ready" : " members healthy")
                + seen.primary()
                        .map(primary -> ", " + primary.name() + " is primary")
                        .orElse("") + unchecked(seen));
    }

    private static String unchecked(Component seen) {
        if (!seen.database().unasked()) {
            return "";
        }
        return seen.database().checksData()
                ? "; roles and replication were not checked"
                : "; the database was not checked";
    }
}
