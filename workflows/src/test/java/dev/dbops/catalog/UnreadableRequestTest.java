package dev.dbops.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.temporal.Payloads;
import io.temporal.activity.DynamicActivity;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class UnreadableRequestTest {
    /** Such a request reaches the workflow as null. A workflow that used it too early would be retried for ever. */
    @Test
    void everyOperationRefusesARequestThatCannotBeParsed() {
        try (TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build())
                .build())) {
            Worker worker = temporal.newWorker("test");
            for (OperationType type : OperationType.values()) {
                worker.registerWorkflowImplementationTypes(Catalog.of(type).workflow());
            }
            worker.registerActivitiesImplementations((DynamicActivity) arguments -> false);
            temporal.start();

            for (OperationType type : OperationType.values()) {
                WorkflowOptions options =
                        WorkflowOptions.newBuilder().setTaskQueue("test").build();
                WorkflowStub run = temporal.getWorkflowClient().newUntypedWorkflowStub(type.workflowType(), options);
                run.start(Map.of("target", Map.of("cluster", "db"), "options", Map.of("timeout", "30m")));

                assertThatThrownBy(() -> run.getResult(30, TimeUnit.SECONDS, OperationStatus.class), type.verb())
                        .rootCause()
                        .hasMessageContaining("options.timeout");
            }
        }
    }
}
