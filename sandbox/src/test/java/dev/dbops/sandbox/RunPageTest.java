package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.FinalState;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.SearchAttributes;
import dev.dbops.operation.StepStatus;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.temporal.Connection;
import io.temporal.api.sdk.v1.WorkflowMetadata;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a run's page in the web UI, and the last line of the command line, say of it. */
class RunPageTest extends SimulatedTest {
    private static final String WHO_AND_WHY =
            "Requested by " + System.getProperty("user.name") + " (unverified); reason: patching";

    RunPageTest() {
        namespace.create(Manifests.cluster("db", 2));
    }

    @Test
    void aCancelledRunSaysWhoAskedWhyAndThatNothingChanged() {
        String id = detach("restart db --approval start --reason patching");
        awaitStatus(id, OperationStatus::awaitsApproval);
        assertThat(page(id)).contains("Requested by ", "reason: patching");

        cancel(id);

        String result = "Result: Cancelled. The database is unchanged. ";
        String canceller = "; cancelled by " + System.getProperty("user.name") + " (unverified)\n";
        assertThat(SANDBOX.dbops("watch", id).out()).endsWith(result + WHO_AND_WHY + canceller);
        assertThat(SANDBOX.dbops("status", id).out()).endsWith(result + WHO_AND_WHY + canceller);
        assertThat(page(id))
                .contains("**NotRun** restart db-0", result)
                .endsWith("patching" + canceller)
                .doesNotContain("Pending");
    }

    @Test
    void aTerminatedRunIsListedAsFailedWithItsDatabaseInAnUnknownState() {
        namespace.hold("db-1");
        String id = detach("restart db --reason patching");
        awaitMessage(id, "restart db-1");
        assertThat(page(id)).contains("Terminated", "state of the database is unknown");

        stub(id).terminate("by hand");

        OperationStatus status = status(id);
        assertThat(status.databaseState()).isEqualTo(FinalState.UNKNOWN);
        assertThat(status.steps())
                .extracting(StepStatus::status)
                .containsOnly(StepStatus.State.FAILED, StepStatus.State.NOT_RUN);
        assertThat(SANDBOX.dbops("watch", id).out())
                .contains("state of the database is unknown")
                .endsWith(WHO_AND_WHY + "\n");
        assertThat(dbops("list db").json().at("/items/0/phase").asText()).isEqualTo("Failed");
    }

    @Test
    void aRunThatWasTerminatedWhilePendingIsNotListedAsPending() {
        String id = detach("restart db --approval start");
        awaitStatus(id, OperationStatus::awaitsApproval);

        stub(id).terminate("by hand");

        assertThat(dbops("list db --phase Pending").json().get("items")).isEmpty();
        assertThat(dbops("list db --phase Failed")
                        .json()
                        .at("/items/0/databaseState")
                        .asText())
                .isEqualTo("Unchanged");
    }

    @Test
    void aRequestThatCannotBeReadGetsAPageAndSearchAttributes() {
        String id = SANDBOX.temporal()
                .client()
                .newUntypedWorkflowStub(
                        "Restart",
                        WorkflowOptions.newBuilder()
                                .setTaskQueue(Connection.DEFAULT_TASK_QUEUE)
                                .build())
                .start(Map.of(
                        "target", Map.of("namespace", namespace.name(), "cluster", "db"),
                        "options", Map.of("timeout", "30m", "reason", "patching")))
                .getWorkflowId();

        assertThat(watch(id, 2).message()).contains("options.timeout", "PT30M");
        assertThat(page(id)).contains("PT30M", "The database is unchanged", "reason: patching");
        var attributes = stub(id).describe().getTypedSearchAttributes();
        assertThat(SearchAttributes.ALL.stream().map(attributes::get))
                .containsExactly(namespace.name(), "db", Phase.FAILED.toString());
        assertThat(dbops("list db").json().at("/items/0/message").asText()).contains("PT30M");
    }

    @Test
    void aRefusedRunEndsWithItsResultOnce() {
        Outcome refused = SANDBOX.dbops(
                "switchover", "db", "--candidate", "absent", "--reason", "patching", "-n", namespace.name());

        assertThat(refused.out())
                .containsOnlyOnce("Result:")
                .endsWith("Result: Refused. The database is unchanged. " + WHO_AND_WHY + "\n");
    }

    private static WorkflowStub stub(String id) {
        return SANDBOX.temporal().client().newUntypedWorkflowStub(id);
    }

    private static String page(String id) {
        return stub(id).query("__temporal_workflow_metadata", WorkflowMetadata.class)
                .getCurrentDetails();
    }
}
