package dev.dbops.fleet;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Target;
import dev.dbops.temporal.Request;

/**
 * Rolls an operation out.
 *
 * @param operation what each cluster is asked; the namespace and cluster of its target are placeholders
 */
public record FleetRequest(
        Selection selection,

        @JsonTypeInfo(use = JsonTypeInfo.Id.CUSTOM, include = JsonTypeInfo.As.WRAPPER_OBJECT)
        @JsonTypeIdResolver(ByWorkflowType.class)
        OperationRequest operation,

        Pace pace)
        implements Request {
    public FleetRequest {
        if (selection == null || operation == null) {
            throw new Refusal("a fleet run needs a selection and an operation");
        }
        pace = requireNonNullElse(pace, Pace.ONE_BY_ONE);
    }

    @Override
    public void validate() {
        operation.validate();
    }

    public OperationRequest operationFor(ClusterRef cluster) {
        return operation.with(
                new Target(
                        cluster.namespace(), cluster.name(), operation.target().components()),
                operation.options().withPickUpWithin(null));
    }

    public String summary() {
        return "fleet " + operation.type().verb() + " " + selection;
    }
}
