package dev.dbops.hazard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Workload;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Plan;
import dev.dbops.restart.RestartPlanner;
import dev.dbops.scale.ScalePlanner;
import dev.dbops.steps.Replacements.RollOut;
import dev.dbops.steps.RollingOrder;
import dev.dbops.stop.StopPlanner;
import dev.dbops.stop.StopRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class HazardsTest {
    private static final Target DB = Target.of("default", "db");
    private static final Hazard SLOT = HazardCode.NOT_REPLICATED.of("a slot", "keep it");

    @Property(seed = "12", tries = 400)
    void dataThatIsOnlyInPodsMayBeRestartedOnlyWhileAKnownPrimaryKeepsItAndIsNeverStopped(
            @ForAll @Size(min = 1, max = 5) List<Health> healths, @ForAll @IntRange(min = -1, max = 4) int primary) {
        Component db = inMemory(Examples.component(primary, healths));

        assertThat(refusals(restart(db), db))
                .isEqualTo(db.primary().isPresent() && healths.size() > 1 ? List.of() : List.of("data-loss"));
        assertThat(refusals(stop(db), db)).containsExactly("data-loss");
        assertThat(refusals(RollingOrder.together(db), db)).containsExactly("data-loss");
    }

    @Property(seed = "12", tries = 200)
    void dataOnVolumesRefusesNothing(
            @ForAll @Size(min = 1, max = 5) List<Health> healths, @ForAll @IntRange(min = -1, max = 4) int primary) {
        Component db = Examples.component(primary, healths).with(Survey.STATELESS);

        assertThat(refusals(restart(db).then(stop(db)).then(RollingOrder.together(db)), db))
                .isEmpty();
    }

    @Test
    void aControllersRolloutCannotBeTrustedWithDataInMemory() {
        Component db = inMemory(Examples.healthy(0, 3));

        assertThat(refusals(Plan.of(new RollOut("db", Workload.ReplacedBy.BY_DEPLOYMENT, null, List.of())), db))
                .containsExactly("data-loss");
    }

    @Test
    void whatIsLostOnlyWhenAllStopRefusesAStopButNotARollingRestart() {
        Component db = Examples.healthy(0, 3)
                .with(Survey.of(Map.of(), List.of(HazardCode.DATA_LOSS.of("a hook", "remove it"))));

        assertThat(refusals(stop(db), db)).containsExactly("data-loss");
        assertThat(refusals(restart(db), db)).isEmpty();
    }

    @Test
    void shrinkingBelowWhatWritesNeedIsRefusedAndRestartingThereIsAnOutage() {
        Survey strict = new Survey(Map.of(), List.of(), new Survey.WriteQuorum(2, "strict mode"), null, null);
        Component two = Examples.healthy(0, 2).with(strict);
        Component three = Examples.healthy(0, 3).with(strict);

        assertThat(refusals(ScalePlanner.plan(three, 1, null), three)).containsExactly("blocks-writes");
        assertThat(refusals(ScalePlanner.plan(three, 2, null), three)).isEmpty();
        assertThat(Examples.checkedForHazards(restart(two), two).hazards())
                .extracting(Hazard::code)
                .containsExactly("outage");
        assertThat(Examples.checkedForHazards(restart(three), three).hazards()).isEmpty();
    }

    @Test
    void whatOnlyThePrimaryHasMattersOnlyToAPlanThatMovesIt() {
        Component db = Examples.healthy(0, 3).with(Survey.of(Map.of(), List.of(SLOT)));

        assertThat(Examples.checkedForHazards(restart(db), db).hazards()).containsExactly(SLOT);
        assertThat(Examples.checkedForHazards(restart(db), db).warnings()).contains(SLOT.message());
        assertThat(Examples.checkedForHazards(ScalePlanner.plan(db, 2, null), db)
                        .hazards())
                .isEmpty();
    }

    @Test
    void acceptingOneCodeDoesNotAcceptAnother() {
        Component db = Examples.healthy(0, 1)
                .with(Survey.of(
                        Map.of("db-0", "has no volume"), List.of(HazardCode.BLOCKS_WRITES.of("full", "empty it"))));
        List<Hazard> hazards = restart(db)
                .checkedForHazards(Examples.cluster(db), List.of("data-loss"))
                .hazards();

        assertThatThrownBy(() -> Hazards.requireAccepted(hazards))
                .hasMessageContaining("--accept blocks-writes")
                .hasMessageNotContaining("data-loss");
    }

    private static Component inMemory(Component db) {
        return db.with(Survey.of(
                db.memberNames().stream().collect(Collectors.toMap(name -> name, name -> "has no volume")), List.of()));
    }

    private static Plan restart(Component db) {
        return RestartPlanner.restart(db);
    }

    private static Plan stop(Component db) {
        return StopPlanner.plan(new StopRequest(DB, Options.DEFAULT), Examples.cluster(db));
    }

    private static List<String> refusals(Plan plan, Component db) {
        return Examples.checkedForHazards(plan, db).hazards().stream()
                .filter(Hazard::refuses)
                .map(Hazard::code)
                .distinct()
                .toList();
    }
}
