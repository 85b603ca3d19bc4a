package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import org.junit.jupiter.api.Test;

/** Losses that no hazard foresees. */
class DataCheckTest extends SimulatedTest {
    @Test
    void aMemberThatReturnsEmptyEndsTheRestartBeforeTheNextIsTouched() {
        Given.withData(namespace, 3);
        emptyAtItsEviction("db-2");

        OperationStatus status = fail("restart db");

        assertThat(status.message())
                .containsSubsequence(
                        "data is missing: db-2 holds another database", ". Now: db has 3 of 3", ". Next: ");
        assertThat(namespace.chronicle().departed()).containsExactly("db-2");
    }

    @Test
    void anUpgradeThatLosesDataIsNotRolledBackOverTheOtherMembers() {
        Given.withData(namespace, 3);
        emptyAtItsEviction("db-1");

        OperationStatus status = fail("upgrade db --image example/db:2");

        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-1");
        assertThat(status.leftovers()).anyMatch(left -> left.contains("example/db:2' was not rolled back"));
    }

    @Test
    void aLossDuringARollbackEndsItAndMakesACancellationAFailure() {
        Given.withData(namespace, 3);
        String id = detach("upgrade db --image example/db:2 --approval primary");
        awaitStatus(id, OperationStatus::awaitsApproval);
        emptyAtItsEviction("db-2");

        cancel(id);

        assertThat(watch(id, 1).message()).startsWith("data is missing: db-2");
        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-1", "db-2");
    }

    @Test
    void aStartIsHeldAgainstTheStopUntilTheLossIsAccepted() {
        Given.withData(namespace, 2);
        succeed("stop db");
        namespace.wipe("db-0");
        namespace.wipe("db-1");

        assertThat(fail("start db").message()).startsWith("data is missing");
        succeed("stop db");
        assertThat(fail("start db").message())
                .as("after a stop of the empty database")
                .startsWith("data is missing");
        assertThat(succeed("start db --accept data-loss").warnings())
                .anyMatch(warning -> warning.startsWith("data is missing (accepted with --accept data-loss)"));
        succeed("start db");
    }

    @Test
    void aLossCannotBeAcceptedForGood() {
        Given.withData(namespace, 1);
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put("dbops.dev/accept", "data-loss"));
        emptyAtItsEviction("db-0");

        OperationStatus status = fail("restart db");

        assertThat(status.message()).startsWith("data is missing");
        assertThat(status.warnings()).anyMatch(warning -> warning.contains("cannot accept 'data-loss'"));
    }

    @Test
    void aDatabaseThatWasNotAskedIsNeverCalledHealthy() {
        namespace.create(Manifests.cluster("db", 2));

        assertThat(succeed("restart db").steps().toString())
                .contains("the database was not checked")
                .doesNotContain("healthy");
        assertThat(SANDBOX.dbops("describe", "db", "-n", namespace.name()).out())
                .contains("not checked")
                .doesNotContain("healthy");
        assertThat(SANDBOX.dbops("clusters", "-n", namespace.name()).out())
                .contains("not checked")
                .doesNotContain("healthy");
        assertThat(dbops("clusters --unhealthy").exit()).isZero();
    }

    private void emptyAtItsEviction(String member) {
        Given.after(
                namespace, call -> call.writes(Kind.POD) && call.name().equals(member), () -> namespace.wipe(member));
    }
}
