package dev.dbops.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.catalog.Catalog;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.PlanKeys;
import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import io.temporal.failure.ApplicationFailure;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The spec of an Operation resource. In JSON it has the request's own fields, with {@code type}, {@code cluster} and {@code components} in
 * place of the target, whose namespace is the resource's.
 *
 * @param commandLine null unless the dbops command created the resource
 */
public record OperationSpec(
        OperationRequest request, @Nullable CommandLine commandLine) {
    /** The field in which the admission webhook records the authenticated user. */
    public static final String REQUESTER = "requester";

    private static final String COMMAND_LINE = "commandLine";
    private static final List<String> TARGET = List.of("cluster", "components");

    /**
     * What the dbops command sends along with a request.
     *
     * @param id the operation's id, which need not be a valid name for a resource
     * @param taskQueue the task queue on which the command will look for the operation
     * @param confirmedPlan the plan that the user confirmed at the prompt
     * @param manifest the hash by which 'dbops apply' recognises a file that it has applied before
     * @param admitted set by dbops, so that it can refuse a copy of this Operation
     */
    public record CommandLine(
            String id,
            String taskQueue,
            @Nullable PlanKeys confirmedPlan,
            @Nullable String manifest,
            @Nullable Boolean admitted) {}

    /** Parses a spec as strictly as a workflow parses its input, and throws a Refusal that names what is wrong. */
    public static OperationSpec parse(String namespace, JsonNode spec) {
        ObjectNode fields = spec instanceof ObjectNode object
                ? object.deepCopy()
                : Payloads.json().createObjectNode();
        OperationType type = OperationType.ofWorkflowType(spec.path("type").asText())
                .orElseThrow(() -> new Refusal("spec.type must be one of "
                        + Names.list(Arrays.stream(OperationType.values())
                                .map(OperationType::workflowType)
                                .toList())));
        CommandLine commandLine = Payloads.json().convertValue(fields.remove(COMMAND_LINE), CommandLine.class);
        fields.remove(List.of("type", REQUESTER));
        ObjectNode target = fields.deepCopy().retain(TARGET).put("namespace", namespace);
        fields.remove(TARGET).set("target", target);
        Class<? extends OperationRequest> request = Catalog.of(type).request();
        try {
            Payload payload = Payloads.converter().toPayload(fields).orElseThrow();
            return new OperationSpec(Payloads.converter().fromPayload(payload, request, request), commandLine);
        } catch (ApplicationFailure unreadable) {
            throw new Refusal(unreadable.getOriginalMessage());
        }
    }

    public ObjectNode json() {
        ObjectNode fields = Payloads.json().valueToTree(request);
        ObjectNode spec =
                Payloads.json().createObjectNode().put("type", request.type().workflowType());
        spec.setAll(((ObjectNode) fields.remove("target")).retain(TARGET));
        spec.setAll(fields);
        return commandLine == null ? spec : spec.putPOJO(COMMAND_LINE, commandLine);
    }
}
