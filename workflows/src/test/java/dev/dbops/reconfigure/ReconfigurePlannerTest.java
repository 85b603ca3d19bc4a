package dev.dbops.reconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Health;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.reconfigure.Assessment.Change;
import dev.dbops.reconfigure.StoreSettings.Rollback;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ReconfigurePlannerTest {
    private static final SettingsActivities.Requested WISH = new SettingsActivities.Requested(List.of(), null);
    private static final Component DB = Examples.healthy(1, 3);

    private static Assessment assessment(List<String> pending, List<Effect> effects) {
        List<Change> changes = IntStream.range(0, effects.size())
                .mapToObj(i ->
                        new Change("db/db.conf", "key" + i, "key" + i + ": 1 -> 2", effects.get(i), pending.isEmpty()))
                .toList();
        List<String> needRestart = effects.stream().allMatch(Effect::live) ? List.of() : pending;
        return new Assessment(
                changes, false, pending, needRestart, true, true, false, "", List.of(), List.of(), List.of());
    }

    private static Plan plan(Policy policy, Effect... effects) {
        return ReconfigurePlanner.plan(DB, WISH, assessment(DB.memberNames(), List.of(effects)), policy);
    }

    private static List<String> names(Plan plan) {
        return plan.steps().stream().map(Step::name).toList();
    }

    @Test
    void oneStaticKeyAmongDynamicOnesMakesItRollingAndIsNamedAsTheReason() {
        Plan plan = plan(null, Effect.RELOAD, Effect.RESTART);
        assertThat(plan.warnings()).contains("policy rolling: key1 needs a restart");
        assertThat(names(plan))
                .containsSubsequence(
                        "restart db-2", "restart db-0", "switch db over from db-1 to the best replica", "restart db-1");
    }

    @Test
    void aReloadOfADatabaseWithoutAPrimaryWaitsForItToRecover() {
        Component crashing = Examples.component(-1, List.of(Health.DOWN, Health.AILING, Health.DOWN));
        Assessment dynamic = assessment(crashing.memberNames(), List.of(Effect.RELOAD));

        assertThat(names(ReconfigurePlanner.plan(crashing, WISH, dynamic, null)))
                .endsWith("wait until db is healthy", "read the settings back from every member of db");
        assertThat(names(plan(null, Effect.RELOAD))).doesNotContain("wait until db is healthy");
    }

    @Test
    void onlyMembersThatLackTheSettingRestart() {
        Plan plan = ReconfigurePlanner.plan(DB, WISH, assessment(List.of("db-0"), List.of(Effect.RESTART)), null);
        assertThat(names(plan))
                .filteredOn(name -> name.matches("(restart|switch).*"))
                .containsExactly("restart db-0");
    }

    @Test
    void aChangeAlreadyInEffectRestartsNothingWhateverThePolicy() {
        Plan plan = ReconfigurePlanner.plan(DB, WISH, assessment(List.of(), List.of(Effect.RESTART)), Policy.PARALLEL);
        assertThat(names(plan)).containsExactly("write db/db.conf", "read the settings back from every member of db");
    }

    @Test
    void loweringALimitRestartsThePrimaryFirstAndDeclaresTheOutage() {
        Plan plan = plan(null, Effect.RESTART_PRIMARY_FIRST, Effect.RELOAD);
        assertThat(names(plan))
                .containsSubsequence("restart the database in db-1", "restart db-2", "restart db-0")
                .doesNotContain("restart db-1");
        assertThat(Examples.checkedForHazards(plan, DB).warnings()).anyMatch(warning -> warning.startsWith("outage"));
        assertThatThrownBy(() -> plan(null, Effect.RESTART_PRIMARY_FIRST, Effect.RESTART))
                .hasMessageContaining("two operations");
    }

    @Test
    void anOverrideThatCannotWorkOrWouldLoseDataIsRefused() {
        assertThatThrownBy(() -> plan(Policy.RELOAD, Effect.RESTART)).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> plan(Policy.AUTO, Effect.NOT_REFRESHED)).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> plan(Policy.PARALLEL, Effect.RELOAD_ONLY)).isInstanceOf(Refusal.class);
        assertThat(Examples.checkedForHazards(plan(Policy.PARALLEL, Effect.RELOAD), DB)
                        .warnings())
                .anyMatch(warning -> warning.startsWith("outage"));
    }

    @Test
    void aRollbackAfterOneCasualtyTouchesOnlyThatMember() {
        Component now = Examples.component(1, List.of(Health.HEALTHY, Health.HEALTHY, Health.DOWN));
        Assessment lacking = new Assessment(
                List.of(), false, List.of("db-2"), List.of(), true, true, false, "", List.of(), List.of(), List.of());
        assertThat(names(new Rollback(DB, now, Policy.ROLLING, lacking).plan()))
                .containsExactly("deliver the restored settings to db", "restart db-2", "wait until db is healthy");
        assertThat(names(new Rollback(now, now, Policy.ROLLING, lacking).plan()))
                .doesNotContain("restart db-2");
    }

    @Property(seed = "1", tries = 300)
    void everyPlanWritesFirstConfirmsLastAndRestartsOnlyWhenAKeyNeedsIt(
            @ForAll @Size(min = 1, max = 3) List<Effect> effects, @ForAll @IntRange(max = 4) int primary) {
        Component component = Examples.healthy(primary, 5);
        List<String> names;
        try {
            names = names(ReconfigurePlanner.plan(component, WISH, assessment(component.memberNames(), effects), null));
        } catch (Refusal refused) {
            assertThat(effects).hasSizeGreaterThan(1).containsAnyOf(Effect.RELOAD_ONLY, Effect.RESTART_PRIMARY_FIRST);
            return;
        }
        assertThat(names).startsWith("write db/db.conf").endsWith("read the settings back from every member of db");
        List<String> touches = names.stream()
                .filter(name -> name.matches("(restart|reload) .*"))
                .toList();
        assertThat(touches)
                .allMatch(name -> name.startsWith(effects.stream().allMatch(Effect::live) ? "reload" : "restart"));
        if (!effects.stream().allMatch(Effect.WATCHED::equals)) {
            assertThat(touches).hasSize(5).doesNotHaveDuplicates();
            assertThat(touches.get(effects.contains(Effect.RESTART_PRIMARY_FIRST) ? 0 : 4))
                    .endsWith("db-" + primary);
        }
    }
}
