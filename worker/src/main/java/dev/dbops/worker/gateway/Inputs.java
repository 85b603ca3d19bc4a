package dev.dbops.worker.gateway;

import dev.dbops.catalog.Catalog;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.temporal.Payloads;
import java.util.Optional;

/** Reads a workflow's input as the workflow will. */
final class Inputs {
    private Inputs() {}

    static <T> T argument(io.temporal.api.common.v1.Payloads input, int index, Class<T> type) {
        T value = index < input.getPayloadsCount()
                ? Payloads.converter().fromPayload(input.getPayloads(index), type, type)
                : null;
        if (value == null) {
            throw new Refusal(
                    "the workflow's input lacks its " + type.getSimpleName() + "; start it with the dbops command");
        }
        return value;
    }

    /** Returns the request of an operation's workflow, or empty for any other type of workflow. */
    static Optional<OperationRequest> operation(String workflowType, io.temporal.api.common.v1.Payloads input) {
        return OperationType.ofWorkflowType(workflowType)
                .map(type -> argument(input, 0, Catalog.of(type).request()));
    }
}
