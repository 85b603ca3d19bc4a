package dev.dbops.fleet;

import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.temporal.VersionMarker;
import io.temporal.workflow.Async;
import io.temporal.workflow.ChildWorkflowStub;
import io.temporal.workflow.Promise;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes the one approval of a fleet run or a drain to each of its operations, including those that start later. */
public final class FleetApproval {
    private final Map<ChildWorkflowStub, Promise<?>> running = new LinkedHashMap<>();
    private @Nullable Approver approver;

    public void receive(@Nullable Approver sender) {
        if (sender != null && !sender.hasUnknownField() && VersionMarker.VERIFIES_IDENTITY.applies()) {
            approver = sender.ofWholeFleet();
            running.values().removeIf(Promise::isCompleted);
            running.keySet().forEach(this::send);
        }
    }

    @Nullable
    Approver approver() {
        return approver;
    }

    void started(ChildWorkflowStub child, Promise<?> result) {
        running.values().removeIf(Promise::isCompleted);
        running.put(child, result);
        if (approver != null) {
            send(child);
        }
    }

    private void send(ChildWorkflowStub child) {
        // The signal fails only if the operation has just ended.
        Promise<Void> unused = Async.procedure(() -> child.signal(OperationWorkflow.APPROVE_SIGNAL, approver))
                .exceptionally(ended -> null);
    }
}
