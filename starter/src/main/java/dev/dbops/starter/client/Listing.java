package dev.dbops.starter.client;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Phase;
import dev.dbops.operation.SearchAttributes;
import dev.dbops.operation.Statuses;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsResponse;
import io.temporal.common.SearchAttributeKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Searches Temporal for the operations that 'dbops list' shows, leaving out dry runs. No worker is needed. */
public record Listing(
        Temporal temporal,
        Optional<String> namespace,
        Optional<String> cluster,
        Optional<Phase> phase,
        Optional<Instant> since) {

    /**
     * One page of operations, newest first.
     *
     * @param next the token for the next page, or null on the last page
     */
    public record Page(
            List<OperationStatus> items, @Nullable String next) {}

    public Page page(int limit, @Nullable String from) {
        ByteString token = from == null ? ByteString.EMPTY : decode(from);
        // Try the query with dbops' search attributes, then without, as they may not be registered in Temporal. A bad
        // page token fails both.
        for (String query : List.of(query() + byAttributes(), query())) {
            try {
                return search(query, limit, token);
            } catch (StatusRuntimeException failure) {
                if (from != null && Unreachable.hasCode(failure, Status.Code.UNKNOWN)) {
                    break; // Temporal's SQL visibility store answers UNKNOWN to an invalid page token
                }
                if (!Unreachable.hasCode(failure, Status.Code.INVALID_ARGUMENT)
                        || (from == null && query.equals(query()))) {
                    throw failure;
                }
            }
        }
        throw notAToken();
    }

    private String query() {
        String types = Arrays.stream(OperationType.values())
                .map(type -> "'" + type.workflowType() + "'")
                .collect(joining(", "));
        return "TaskQueue = '" + temporal.taskQueue() + "' AND WorkflowType IN (" + types + ")"
                + phase.map(wanted -> " AND ExecutionStatus " + executionStatus(wanted))
                        .orElse("")
                + since.map(time -> " AND StartTime >= '" + time + "'").orElse("");
    }

    private String byAttributes() {
        return namespace.map(name -> orUnset(SearchAttributes.NAMESPACE, name)).orElse("")
                + cluster.map(name -> orUnset(SearchAttributes.CLUSTER, name)).orElse("");
    }

    /** Builds a query clause that also matches workflows started before the search attribute was registered. Those are filtered by their memo later. */
    private static String orUnset(SearchAttributeKey<String> key, String value) {
        return " AND (" + key.getName() + " = '" + value + "' OR " + key.getName() + " IS NULL)";
    }

    /** Maps a phase to Temporal's ExecutionStatus. The DbopsPhase search attribute would be wrong for a terminated run, which cannot update it. */
    private static String executionStatus(Phase phase) {
        return switch (phase) {
            case SUCCEED -> "= 'Completed'";
            case CANCELLED -> "= 'Canceled'";
            case FAILED -> "IN ('Failed', 'Terminated', 'TimedOut')";
            default -> "= 'Running'";
        };
    }

    private boolean matches(OperationStatus status) {
        return !status.dryRun()
                && namespace.map(status.namespace()::equals).orElse(true)
                && cluster.map(status.cluster()::equals).orElse(true)
                && phase.map(status.phase()::equals).orElse(true);
    }

    /** Fetches up to {@code limit} operations. Never asks Temporal for more than that, so the next page starts exactly where this one ends. */
    private Page search(String query, int limit, ByteString from) {
        List<OperationStatus> found = new ArrayList<>();
        ByteString token = from;
        do {
            ListWorkflowExecutionsResponse page = temporal.service()
                    .listWorkflowExecutions(ListWorkflowExecutionsRequest.newBuilder()
                            .setNamespace(temporal.namespace())
                            .setQuery(query)
                            .setPageSize(Math.min(100, limit - found.size()))
                            .setNextPageToken(token)
                            .build());
            page.getExecutionsList().stream()
                    .flatMap(run -> Statuses.of(run).stream())
                    .filter(this::matches)
                    .forEach(found::add);
            token = page.getNextPageToken();
        } while (!token.isEmpty() && found.size() < limit);
        found.sort(Comparator.comparing(OperationStatus::createdAt).reversed());
        return new Page(
                found,
                token.isEmpty() ? null : Base64.getUrlEncoder().withoutPadding().encodeToString(token.toByteArray()));
    }

    private static ByteString decode(String token) {
        try {
            return ByteString.copyFrom(Base64.getUrlDecoder().decode(token));
        } catch (IllegalArgumentException malformed) {
            throw notAToken();
        }
    }

    private static Refusal notAToken() {
        return new Refusal(
                "invalid page token; --page takes the token that 'dbops list' printed with the previous page");
    }
}
