package dev.dbops.reconfigure;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.RollingOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The steps that bring stored settings into effect on the members that are due, forwards or in a rollback. */
final class Applying {
    private Applying() {}

    static boolean rollsItself(Component component) {
        return component.workload().rollout() != Workload.ReplacedBy.BY_DBOPS;
    }

    /** The primary last, so that a replica meets a bad value first. A member that is down is waited for before it. */
    static Plan reload(Component component, SettingsVersion revision, List<String> due) {
        return Plan.forEach(
                component.members().stream()
                        .filter(member -> due.contains(member.name()))
                        .sorted(Comparator.comparing(Member::leads)
                                .thenComparing(member -> member.health() == Health.DOWN))
                        .toList(),
                member -> Plan.of(new ReloadMember(component.name(), revision, member.name())));
    }

    static Plan rolling(Component component, SettingsVersion revision, Assessment assessment, List<String> due) {
        String name = component.name();
        if (rollsItself(component)) {
            component.workload().requireWritable();
            return Plan.of(new RollOutSettings(name)).note(Replacements.controllerOrder(component));
        }
        Optional<Member> first = component
                .primary()
                .filter(primary -> due.contains(primary.name()))
                .filter(primary ->
                        assessment.outstanding(Effect.RESTART_PRIMARY_FIRST).isPresent());
        Plan rest =
                RollingOrder.of(component, member -> due.contains(member.name()) && !first.equals(Optional.of(member)));
        Plan plan = first.map(primary -> Plan.of(
                        new RestartPrimaryInPlace(name, revision, primary.name()), new AwaitHealthy(name, false)))
                .orElse(Plan.EMPTY);
        return plan.then(confirming(rest, revision)).note(Replacements.unappliedRevision(component));
    }

    /** Such an operator would restart the primary for a stored setting, so storing one held it back. */
    static Plan release(Component component, Assessment assessment) {
        boolean held = assessment.changes().stream()
                .anyMatch(change -> !change.effect().live());
        return held && component.workload().has(Workload.Trait.ROLLS_REPLICAS) && !rollsItself(component)
                ? Replacements.release(component)
                : Plan.EMPTY;
    }

    /** After a rollout for which a Deployment was told to end its old pod first. */
    static Plan ownStrategyBack(Component component) {
        return component.workload().has(Workload.Trait.EXCLUSIVE_VOLUME) ? Replacements.release(component) : Plan.EMPTY;
    }

    static Plan together(Component component) {
        if (component.workload().has(Workload.Trait.ROLLS_REPLICAS)) {
            throw new Refusal("policy parallel cannot work: the operator of " + component.name()
                    + " restarts the replicas one at a time; use rolling");
        }
        if (!rollsItself(component)) {
            return RollingOrder.together(component);
        }
        return Plan.of(new EvictAll(
                        component.name(),
                        component.members().stream().map(Member::pod).toList()))
                .note(RollingOrder.together(component).notes());
    }

    /** A member that came back without the settings is a casualty too, and stops the rest. */
    private static Plan confirming(Plan restarts, SettingsVersion revision) {
        return Plan.forEach(restarts.steps(), step -> Plan.of(confirming(step, revision)))
                .note(restarts.notes());
    }

    private static Step confirming(Step step, SettingsVersion revision) {
        return step instanceof RestartMembers restart ? new RestartAndConfirm(restart, revision) : step;
    }
}
