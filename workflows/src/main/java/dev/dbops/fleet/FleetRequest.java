package dev.dbops.fleet;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import com.fasterxml.jackson.databind.jsontype.impl.TypeIdResolverBase;
import dev.dbops.catalog.Catalog;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Target;
import dev.dbops.temporal.Request;
import org.jspecify.annotations.Nullable;

/**
 * A request to run one operation on every cluster that matches a label selector.
 *
 * @param operation the request to run on each cluster; the namespace and cluster in its target are replaced for each one
 */
public record FleetRequest(
        Selection selection,

        @JsonTypeInfo(use = JsonTypeInfo.Id.CUSTOM, include = JsonTypeInfo.As.WRAPPER_OBJECT)
        @JsonTypeIdResolver(ByWorkflowType.class)
        OperationRequest operation,

        FleetPolicy pace)
        implements Request {
    public FleetRequest {
        if (selection == null || operation == null) {
            throw new Refusal(
                    "a Fleet request needs the JSON fields \"selection\" (which clusters) and \"operation\" (what to run on each)");
        }
        pace = requireNonNullElse(pace, FleetPolicy.ONE_BY_ONE);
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

    /** Makes Jackson use an operation's workflow type, such as "Restart", as the JSON type id of the operation's request. */
    static final class ByWorkflowType extends TypeIdResolverBase {
        @Override
        public String idFromValue(Object request) {
            return ((OperationRequest) request).type().workflowType();
        }

        @Override
        public String idFromValueAndType(Object request, Class<?> type) {
            return idFromValue(request);
        }

        @Override
        public @Nullable JavaType typeFromId(DatabindContext context, String id) {
            return OperationType.ofWorkflowType(id)
                    .map(type -> context.constructType(Catalog.of(type).request()))
                    .orElse(null);
        }

        @Override
        public JsonTypeInfo.Id getMechanism() {
            return JsonTypeInfo.Id.CUSTOM;
        }
    }
}
