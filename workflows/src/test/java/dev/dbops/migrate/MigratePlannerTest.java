package dev.dbops.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import dev.dbops.operation.Options;
import dev.dbops.operation.Rights;
import dev.dbops.operation.Target;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Plan;
import dev.dbops.undo.Change;
import dev.dbops.undo.Undoing;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigratePlannerTest {
    private static final MigrateRequest REQUEST = MigrateRequest.of(Target.of("shop", "pg"), Options.DEFAULT, "new");
    private static final Cluster CLUSTER = null; // no step's impact depends on it

    @Test
    void onlyTheCutOverTouchesThePrimaryAndItComesLast() {
        List<Impact> impacts = plan(REQUEST, null).steps().stream()
                .map(step -> step.impact(CLUSTER))
                .toList();

        assertThat(impacts)
                .extracting(Impact::touchesPrimary)
                .containsExactly(false, false, false, false, false, false, true);
        // Were the cut-over the first change, --approval primary would be asked for before the copy.
        assertThat(impacts).extracting(Impact::changes).containsExactly(true, false, false, false, false, false, true);
    }

    @Test
    void pairedClustersAreVerifiedAgainButNotCopied() {
        assertThat(plan(undoOf("ab12"), "ab12").steps())
                .extracting(step -> step.label().key().replaceFirst(" .*", ""))
                .containsExactly("resume-migration", "catch-up", "verify-migration", "warm-up", "cut-over");
    }

    @Test
    void anUndoNeverBecomesANewMigrationOrUndoesALaterOne() {
        assertThatThrownBy(() -> plan(undoOf("ab12"), null))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("its way back has ended");
        assertThatThrownBy(() -> plan(undoOf("ab12"), "cd34"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("its way back has ended");
    }

    @Test
    void aRunningMigrationIsCancelledAndNotFinished() {
        assertThatThrownBy(() ->
                        MigratePlanner.finish(new Pairing("ab12", "pg", "new", true, null, null, null, "to-17", null)))
                .hasMessageContaining("dbops cancel to-17");
    }

    @Test
    void itNeedsTheVerbOnBothClusters() {
        assertThat(Rights.toRun(REQUEST, false))
                .contains(
                        Permission.onDatabase("migrate", "shop", "pg"),
                        Permission.onDatabase("migrate", "shop", "new"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                  |             |     | false | give --to
            pg    |             |     | false | another cluster
            new   |             |     | true  | --finish moves nothing
            new   |             | 100 | false | at least 64Mi
            new   | postgres 17 |     | false | is not an image
            New_1 | postgres:17 |     | false | not a valid name for a new cluster
            """)
    void badInputIsRefused(String to, String image, Long maxWal, boolean finish, String words) {
        assertThatThrownBy(new MigrateRequest(REQUEST.target(), null, to, image, null, null, maxWal, finish)::validate)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(words);
    }

    private static MigrateRequest undoOf(String pairing) {
        return REQUEST.with(
                REQUEST.target(),
                Options.DEFAULT.withUndoes(
                        new Undoing("to-17", List.of(new Change.Clients("db", "new", "pg", pairing)))));
    }

    private static Plan plan(MigrateRequest request, String pairing) {
        var readiness = new MigrationActivities.Readiness(
                "db", pairing, List.of("postgres"), List.of("pg-primary"), List.of(), List.of());
        return MigratePlanner.move(request, new MigrationSteps(Migration.of(request, List.of()), readiness, null));
    }
}
