package dev.dbops.reconfigure;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.plan.Plan;
import dev.dbops.steps.AwaitHealthy;
import java.util.List;
import java.util.function.Predicate;

/**
 * Once the previous settings are stored again, plans how the members get them back. Only a member that took the new
 * settings, or was hurt by them, is touched.
 *
 * @param before the component as it was when the change was planned
 * @param lacking what its members lack of the previous settings
 */
record Rollback(Component before, Component now, Policy policy, Assessment lacking) {
    Plan plan() {
        String name = now.name();
        List<String> unwell = before.members().stream()
                .filter(member -> !member.healthy())
                .map(Member::name)
                .toList();
        Plan health = Plan.of(new AwaitHealthy(name, Applying.rollsItself(now), unwell));
        if (lacking.operated()) {
            return Plan.of(new AwaitOperator(name, SettingsVersion.PREVIOUS)).then(health);
        }
        // Until it is delivered, a member that restarts by chance would meet the bad file.
        Plan plan = Plan.of(new DeliverSettings(name, SettingsVersion.PREVIOUS));
        List<String> restart = names(this::mustRestart);
        if (lacking.canReload()) {
            plan = plan.then(Applying.reload(
                    now, SettingsVersion.PREVIOUS, names(member -> !mustRestart(member) && mustReload(member))));
        }
        if (Applying.rollsItself(now)) {
            plan = plan.then(new RollBackSettings(
                    name,
                    before.workload().restartMark(),
                    now.workload().restartMark(),
                    policy != Policy.ROLLING && !restart.isEmpty()));
        } else if (!restart.isEmpty()) {
            plan = plan.then(Applying.rolling(now, SettingsVersion.PREVIOUS, lacking, restart));
        }
        return plan.then(health).then(Applying.ownStrategyBack(now)).then(Applying.release(now, lacking));
    }

    private boolean mustRestart(Member member) {
        boolean replaced = before.members().stream().noneMatch(old -> old.pod().equals(member.pod()));
        boolean wasUp = before.member(member.name())
                .filter(old -> old.health() != Health.DOWN)
                .isPresent();
        if (member.health() == Health.DOWN) {
            return replaced || wasUp;
        }
        return lacking.needRestart().contains(member.name()) || (replaced && policy.restarts() && !lacking.readsBack());
    }

    private boolean mustReload(Member member) {
        return member.health() != Health.DOWN
                && (lacking.readsBack() ? lacking.pending().contains(member.name()) : policy == Policy.RELOAD);
    }

    private List<String> names(Predicate<Member> wanted) {
        return now.members().stream().filter(wanted).map(Member::name).toList();
    }
}
