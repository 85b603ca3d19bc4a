package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.reconfigure.Assessment.Change;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.ReleaseRollout;
import dev.dbops.steps.Replacements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Store the settings, bring them into effect where they are not, and see that every member has them. */
final class ReconfigurePlanner {
    /** The status is published with every step, so a long diff would swell the history. */
    private static final int LONGEST_DIFF = 25;

    private ReconfigurePlanner() {}

    static List<Component> components(ReconfigureRequest request, Cluster cluster) {
        return request.files().stream()
                .flatMap(file -> components(request, cluster, file).stream())
                .distinct()
                .toList();
    }

    private static List<Component> components(ReconfigureRequest request, Cluster cluster, FileChange file) {
        return file.component() != null
                ? List.of(cluster.component(file.component()))
                : cluster.selectOrOnly(request.target().components(), Component::hasRoles);
    }

    static SettingsActivities.Requested wanted(ReconfigureRequest request, Cluster cluster, Component component) {
        if (component.workload().replicas() == 0) {
            throw new Refusal(component.name()
                    + " has no members, so no setting could be seen in effect; start or scale it first");
        }
        return new SettingsActivities.Requested(
                request.files().stream()
                        .filter(file -> components(request, cluster, file).contains(component))
                        .toList(),
                request.restore());
    }

    static Plan plan(
            Component component, SettingsActivities.Requested wanted, Assessment assessment, @Nullable Policy asked) {
        Plan apply =
                Plan.EMPTY.note("already in effect: nothing is reloaded or restarted", "in-effect", component.name());
        Plan hold = Plan.EMPTY;
        Policy policy = Policy.AUTO;
        if (asked != null && assessment.operated()) {
            throw new Refusal("the operator of " + component.name()
                    + " chooses between reload and restart itself; leave out the policy");
        }
        if (!assessment.outstanding().isEmpty()) {
            PolicyChoice choice = PolicyChoice.of(assessment, asked).on(component.workload());
            requireOneOrder(wanted, assessment);
            policy = choice.policy();
            apply = apply(component, assessment, policy)
                    .note(
                            assessment.operated()
                                    ? "the operator chooses between reload and restart"
                                    : choice.toString(),
                            "policy",
                            component.name(),
                            policy);
            Optional<HoldOperator> holding = HoldOperator.of(component, assessment);
            if (holding.isPresent()) {
                hold = Plan.of(holding.get());
                apply = apply.then(new ReleaseRollout(component.name()))
                        .note(Replacements.unappliedRevision(component))
                        .note(
                                "if it chooses a restart, dbops replaces the members one at a time, the primary last, after a switchover",
                                "held-restart",
                                component.name());
            }
        }
        return hold.then(new StoreSettings(
                        component,
                        wanted,
                        assessment.changes(),
                        assessment.stored(),
                        assessment.deployed(),
                        assessment.hazards(),
                        policy))
                .note(diff(assessment.changes()))
                .then(apply)
                .then(new ConfirmSettings(component.name(), assessment.readsBack()))
                .then(Applying.release(component, assessment))
                .note(Stream.concat(assessment.warnings().stream(), disclosures(wanted).stream())
                        .map(text -> Label.of(text, "settings-note", component.name()))
                        .toList());
    }

    private static Plan apply(Component component, Assessment assessment, Policy policy) {
        String name = component.name();
        if (assessment.operated()) {
            return Plan.of(new AwaitOperator(name, SettingsVersion.NEW), new AwaitHealthy(name, true));
        }
        return switch (policy) {
            case AUTO -> Plan.of(new DeliverSettings(name, SettingsVersion.NEW));
            case RELOAD -> Applying.reload(component, SettingsVersion.NEW, assessment.pending());
            case ROLLING ->
                Applying.rolling(component, SettingsVersion.NEW, assessment, assessment.pending())
                        .then(new AwaitHealthy(name, Applying.rollsItself(component)))
                        .then(Applying.ownStrategyBack(component));
            case PARALLEL -> Applying.together(component).then(new AwaitHealthy(name, false));
        };
    }

    /** Restarting the primary first must not also try out some other setting on it. */
    private static void requireOneOrder(SettingsActivities.Requested wanted, Assessment assessment) {
        assessment.outstanding(Effect.RESTART_PRIMARY_FIRST).ifPresent(lowered -> {
            for (Change other : assessment.outstanding()) {
                boolean untried =
                        wanted.restore() == null && !other.effect().live() && other.effect() != lowered.effect();
                if (untried || other.effect() == Effect.RESTART_REPLICAS_FIRST) {
                    throw new Refusal("lowering " + lowered.key() + " restarts the primary first, and " + other.key()
                            + " must go to the replicas first; change them in two operations");
                }
            }
        });
    }

    private static List<Label> diff(List<Change> changes) {
        List<Label> lines = new ArrayList<>();
        changes.stream()
                .limit(LONGEST_DIFF)
                .forEach(change -> lines.add(Label.of(
                        change.diff() + " (" + change.place() + ")", "setting", change.place(), change.diff())));
        if (changes.size() > LONGEST_DIFF) {
            lines.add(Label.of(
                    "and " + (changes.size() - LONGEST_DIFF) + " more settings", "more-settings", changes.size()));
        }
        return lines;
    }

    private static List<String> disclosures(SettingsActivities.Requested wanted) {
        return wanted.files().stream().anyMatch(FileChange::hasReadableText)
                ? List.of(
                        "the request has text that is not sealed, and so can be read in its history in Temporal; the command line seals it")
                : List.of();
    }
}
