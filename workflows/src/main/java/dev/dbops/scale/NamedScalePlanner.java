package dev.dbops.scale;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.AwaitHealthy;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Named members leave or come back one at a time. The primary first moves to a member that stays. */
final class NamedScalePlanner {
    private NamedScalePlanner() {}

    /** @param obstacleTo why the component cannot have a count, or null */
    static Plan plan(
            ScaleRequest request, Component component, Roster roster, IntFunction<@Nullable String> obstacleTo) {
        boolean adding = !request.online().isEmpty();
        List<String> named = adding ? request.online() : request.offline();
        int from = component.workload().replicas();
        List<String> present = roster.members(from);
        requireKnown(named, component, present, roster);
        List<String> moving = named.stream()
                .filter(member -> present.contains(member) != adding)
                .sorted(Comparator.comparingInt(roster.names()::indexOf))
                .toList();
        int to = adding ? from + moving.size() : from - moving.size();
        Postcondition outcome = new Postcondition.Named(component.name(), named, adding);
        List<String> excused = component.unhealthyNames();
        AwaitHealthy verify = new AwaitHealthy(component.name(), false, excused);
        if (moving.isEmpty()) {
            Label label = Label.of(
                    (adding ? "add " : "remove ") + Names.list(named), "scale-by-name", component.name(), named);
            return Plan.of(new Skip(label, adding ? "online already" : "offline already", outcome), verify);
        }
        ScalePlanner.requireScalable(component, to, obstacleTo.apply(to));
        Plan plan = adding ? Plan.EMPTY : ScalePlanner.beforeScalingIn(component, to, moving);
        int count = from;
        Roster after = roster;
        for (String member : moving) {
            plan = plan.then(new SetMember(component.name(), member, adding, count, excused, outcome));
            count += adding ? 1 : -1;
            after = adding ? after.with(member) : after.without(member);
            if (adding && !after.members(count).contains(member)) {
                throw new Refusal(member + " cannot come back yet: " + count + " members would be "
                        + Names.list(after.members(count)) + "; scale out first");
            }
        }
        return plan.then(verify);
    }

    private static void requireKnown(List<String> named, Component component, List<String> present, Roster roster) {
        for (String member : named) {
            if (!present.contains(member) && !roster.offline().contains(member)) {
                throw new Refusal(component.name() + " has no member " + member + "; its members are "
                        + Names.list(present) + ", and offline are " + Names.list(roster.offline()));
            }
        }
    }
}
