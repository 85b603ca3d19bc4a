package dev.dbops.plan;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Template;
import dev.dbops.operation.PlanKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Decides whether a plan or a cluster changed too much while an operation waited. Member health is ignored, because each step checks it. */
public final class MaterialChange {
    private MaterialChange() {}

    /** Returns how a new plan differs from the approved plan, or empty if it does not. The order of steps and the pods' UIDs are ignored. */
    public static Optional<String> between(Plan approved, Plan fresh, Function<Label, String> identity) {
        return firstExtra(steps(fresh), steps(approved), identity)
                .map(step -> "it would now " + step)
                .or(() -> firstExtra(steps(approved), steps(fresh), identity).map(step -> "it would no longer " + step))
                .or(() -> firstExtra(fresh.notes(), approved.notes(), identity)
                        .map(note -> "it has a new note (" + note + ")"));
    }

    /** Returns how a new plan differs from the plan that the user confirmed at the CLI prompt, or empty if it does not. */
    public static Optional<String> between(PlanKeys confirmed, Plan fresh) {
        return firstExtra(steps(fresh), labels(confirmed.steps()), Label::key)
                .map(step -> "it would now " + step)
                .or(() -> firstExtra(labels(confirmed.steps()), steps(fresh), Label::key)
                        .map(step -> "the new plan has fewer steps"))
                .or(() -> firstExtra(fresh.notes(), labels(confirmed.notes()), Label::key)
                        .map(note -> "it has a new note (" + note + ")"));
    }

    public static PlanKeys keys(Plan plan) {
        return new PlanKeys(
                steps(plan).stream().distinct().map(Label::key).toList(),
                plan.notes().stream().distinct().map(Label::key).toList());
    }

    private static List<Label> labels(List<String> keys) {
        return IntStream.range(0, keys.size())
                .mapToObj(index -> new Label(keys.get(index), "#" + index))
                .toList();
    }

    /** Returns a change in the cluster that invalidates the rest of a paused operation's plan, such as a new primary, or empty if none. */
    public static Optional<String> between(Cluster before, Cluster after) {
        if (after.availability().held()) {
            return Optional.of(
                    "the cluster's state changed to: " + after.availability().state());
        }
        for (Component was : before.components()) {
            boolean exists =
                    after.components().stream().anyMatch(now -> now.name().equals(was.name()));
            Optional<String> change =
                    exists ? between(was, after.component(was.name())) : Optional.of(was.name() + " was deleted");
            if (change.isPresent()) {
                return change;
            }
        }
        return Optional.empty();
    }

    private static Optional<String> between(Component was, Component now) {
        if (was.replicas() != now.replicas()) {
            return Optional.of(was.name() + " went from " + was.replicas() + " to " + now.replicas() + " members");
        }
        // Skip this check if the workload's controller had not yet seen dbops' own spec change, because that change
        // also makes pods outdated.
        List<String> wereCurrent = was.namesWhere(member -> !member.outdated());
        boolean newlyOutdated = was.workload().pending() == null
                && now.anyMember(member -> member.outdated() && wereCurrent.contains(member.name()));
        // Do not compare init containers: dbops 0.1.0 did not record them, and a change to them already shows up as
        // outdated pods.
        Template before = was.workload().template();
        Template after = now.workload().template();
        if (newlyOutdated
                || !before.containers().equals(after.containers())
                || !Objects.equals(before.serviceVersion(), after.serviceVersion())) {
            return Optional.of("the template of " + was.name() + " was changed");
        }
        String primary = now.primaryOr("unknown");
        String old = was.primaryOr(primary);
        return old.equals(primary)
                ? Optional.empty()
                : Optional.of("the primary of " + was.name() + " was " + old + " and is now " + primary);
    }

    private static List<Label> steps(Plan plan) {
        return plan.steps().stream().map(Step::label).toList();
    }

    /** Returns the first of {@code lines} that {@code others} lacks. Counts matter: a second note with the same key needs a second match. */
    private static Optional<String> firstExtra(
            List<Label> lines, List<Label> others, Function<Label, String> identity) {
        List<String> unmatched =
                new ArrayList<>(others.stream().distinct().map(identity).toList());
        for (Label line : lines.stream().distinct().toList()) {
            if (!unmatched.remove(identity.apply(line))) {
                return Optional.of(line.text());
            }
        }
        return Optional.empty();
    }
}
