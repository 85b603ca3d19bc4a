package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A deploy changes the template, and dbops moves the pods. */
class RolloutTest extends SimulatedTest {
    RolloutTest() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void onlyTheOutdatedMembersAreReplacedWithOneSwitchoverAndNoSpecIsWritten() {
        Given.deployed(namespace, "example/db:2");
        namespace.settle();
        namespace.delete(Pod.class, "db-1");
        namespace.settle();
        int before = namespace.chronicle().departed().size();

        succeed("rollout db");

        assertThat(namespace.chronicle().departed().stream().skip(before)).containsExactly("db-2", "db-0");
        assertThat(namespace.chronicle().promoted()).hasSize(1);
        assertThat(images()).containsOnly("example/db:2");
        assertThat(changes()).noneMatch(call -> call.kind() == Kind.STATEFUL_SET);
    }

    @Test
    void thePlanShowsWhatDiffersButNoVariablesValue() {
        Given.deployed(namespace, "example/db:2");
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers()
                        .get(0)
                        .getEnv()
                        .add(new EnvVar("PASSWORD", "hunter2", null)));

        OperationStatus plan = succeed("rollout db --dry-run");

        assertThat(plan.warnings())
                .containsExactly(
                        "spec.containers[db].image: example/db:1 -> example/db:2",
                        "spec.containers[db].env[PASSWORD]: added");
        assertThat(changes()).isEmpty();
    }

    @Test
    void aMemberThatCannotStartHaltsItAndAfterTheRevertAnotherRepairsThatMember() {
        Given.deployed(namespace, "example/missing:2");

        OperationStatus halted = fail("rollout db --member-timeout " + SHORT);

        assertThat(halted.message())
                .contains("failed to pull", "revert it in the source", "example/db:1 -> example/missing:2");
        assertThat(halted.leftovers()).singleElement().asString().contains("has not reached db-0, db-1");
        assertThat(namespace.chronicle().promoted()).isEmpty();

        Given.deployed(namespace, "example/db:1");
        succeed("rollout db");

        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-2");
        assertThat(images()).containsOnly("example/db:1");
    }

    @Test
    void aNewerRevisionEndsItBeforeThePrimaryAndTheNextBeginsWithAReplica() {
        Given.deployed(namespace, "example/db:2");
        Given.after(namespace, call -> call.evicts("db-1"), () -> Given.deployed(namespace, "example/db:3"));

        assertThat(fail("rollout db").message()).contains("instead of", "this rollout has stopped");
        assertThat(namespace.chronicle().promoted()).isEmpty();
        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-1");

        succeed("rollout db");

        assertThat(namespace.chronicle().departed())
                .startsWith("db-2", "db-1", "db-2")
                .endsWith("db-0");
        assertThat(images()).containsOnly("example/db:3");
    }

    @Test
    void aRevisionThatArrivesWithTheLastMemberIsNoSuccess() {
        Given.deployed(namespace, "example/db:2");
        Given.after(namespace, call -> call.evicts("db-0"), () -> Given.deployed(namespace, "example/db:3"));

        assertThat(fail("rollout db").message()).contains("this rollout has stopped");
    }

    @Test
    void withNothingOutdatedItChangesNothing() {
        Given.deployed(namespace, "example/db:1");
        namespace.create(Manifests.proxy("db", "proxy", 1));

        succeed("rollout db");

        assertThat(changes()).isEmpty();
        assertThat(refuse("rollout db --component proxy")).contains("Deployment proxy replaces its own pods");
    }

    @Test
    void aControllerThatRollsThePodsItselfIsNotRaced() {
        assertThat(refuse("rollout db")).contains("RollingUpdate", "OnDelete");
    }

    private List<String> images() {
        return namespace.all(Pod.class).stream().map(Given::image).toList();
    }
}
