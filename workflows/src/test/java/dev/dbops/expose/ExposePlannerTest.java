package dev.dbops.expose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Examples;
import dev.dbops.expose.ExposePlanner.AwaitServices;
import dev.dbops.expose.ExposePlanner.WriteServices;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.undo.Change;
import dev.dbops.undo.Change.Services.Edit;
import dev.dbops.undo.Undoing;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExposePlannerTest {
    private static final Target DB = Target.of("default", "db");
    private static final Map<String, String> PRESENT = Map.of("old", "a", "vpc", "b");

    private static Plan plan(ExposeRequest request, Map<String, String> wanted) {
        return ExposePlanner.plan(
                request, Examples.healthy(0, 2), new ServiceActivities.Draft("db-", PRESENT, wanted, List.of("net")));
    }

    private static ExposeRequest undoing(Edit edit) {
        Undoing undoes = new Undoing("earlier", List.of(new Change.Services("db", List.of(edit))));
        return new ExposeRequest(DB, Options.DEFAULT.withUndoes(undoes), List.of(), List.of(), false);
    }

    @Test
    void aWholeListRemovesWhatItDoesNotNameAndThePlanSaysWhoIsAffected() {
        List<Exposure> services = List.of(Exposure.of("net", "LoadBalancer"), Exposure.of("vpc", "ClusterIP"));

        Plan plan =
                plan(new ExposeRequest(DB, Options.DEFAULT, services, List.of(), true), Map.of("net", "c", "vpc", "b"));

        assertThat(plan.steps().get(0).name()).isEqualTo("add Service db-net, remove Service db-old");
        assertThat(plan.warnings())
                .containsExactly(
                        "db-net makes db reachable from outside Kubernetes",
                        "clients of db-old are cut off, and its address is released");
    }

    @Test
    void aServiceThatIsListedAlreadyIsStillLookedAt() {
        ExposeRequest request =
                new ExposeRequest(DB, Options.DEFAULT, List.of(Exposure.of("vpc", "ClusterIP")), List.of(), false);

        List<Step> steps = plan(request, Map.of("vpc", "b")).steps();

        assertThat(steps.get(0)).isInstanceOf(Skip.class);
        assertThat(steps.get(1)).isEqualTo(new AwaitServices("db", List.of(new Edit("vpc", "b", "b"))));
    }

    @Test
    void anUndoRestoresTheWholeEntryUnlessSomeoneHasChangedItSince() {
        assertThat(plan(undoing(new Edit("gone", "every field", null)), Map.of())
                        .steps()
                        .get(0))
                .isEqualTo(new WriteServices("db", "db-", List.of(new Edit("gone", null, "every field"))));
        assertThatThrownBy(() -> plan(undoing(new Edit("vpc", null, "ours")), Map.of()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("db-vpc is not as it was left");
    }
}
