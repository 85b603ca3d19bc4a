package dev.dbops.failover;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survivors;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The facts from which a failover of one component is planned.
 *
 * @param unfenceable for each member that dbops could not stop for certain, why, and what the user can do
 * @param crashing the members whose container keeps exiting
 * @param fenced the members that an earlier failover has fenced
 */
public record Outage(
        Component component,
        Survivors survivors,
        Map<String, String> unfenceable,
        List<String> crashing,
        List<String> fenced) {
    Outage with(@Nullable Survey survey) {
        return survey == null ? this : new Outage(component.with(survey), survivors, unfenceable, crashing, fenced);
    }

    /** Returns the members that reported no position. Any of them may have been the primary. */
    public List<String> silent() {
        return component.namesWhere(member -> survivors.member(member.name()).isEmpty());
    }

    public Outage withoutObstacle() {
        Survivors heard = new Survivors(
                survivors.members(),
                survivors.notServing(),
                survivors.quorum(),
                null,
                survivors.unproven(),
                survivors.notes());
        return new Outage(component, heard, unfenceable, crashing, fenced);
    }

    /** Whether the member's container runs, and nothing shows that its server is not working. */
    boolean mayBeBusy(Member member) {
        String name = member.name();
        return member.health() == Health.UNKNOWN
                && silent().contains(name)
                && !survivors.notServing().contains(name)
                && !crashing.contains(name);
    }
}
