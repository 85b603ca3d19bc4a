package dev.dbops.worker;

import com.google.common.collect.Lists;
import dev.dbops.operation.SearchAttributes;
import io.grpc.StatusRuntimeException;
import io.temporal.api.operatorservice.v1.AddSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.ListSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.workflowservice.v1.CountWorkflowExecutionsRequest;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers dbops' search attributes in Temporal, if the worker is allowed to. They are needed only for filtering in the web UI. */
final class SearchAttributeSetup {
    private static final Logger LOG = LoggerFactory.getLogger(SearchAttributeSetup.class);

    private static final Duration CHECK_EVERY = Duration.ofSeconds(10);
    private static final Duration CHECK_LIMIT = Duration.ofSeconds(2);

    private final WorkflowClient temporal;
    private volatile boolean usable;
    private volatile long checkedAt = System.nanoTime();

    SearchAttributeSetup(WorkflowClient temporal) {
        this.temporal = temporal;
        try {
            usable = register();
        } catch (StatusRuntimeException forbidden) {
            // An administrator or another worker may already have registered the search attributes.
            usable = canQuery();
            if (!usable) {
                LOG.warn(
                        "Temporal's web UI cannot filter operations by cluster, because dbops' search attributes could not be registered: {}",
                        forbidden.getMessage());
            }
        }
    }

    /** Returns whether the search attributes are registered in Temporal. Rechecks while they are not, as an administrator may add them. */
    boolean usable() {
        if (!usable && System.nanoTime() - checkedAt > CHECK_EVERY.toNanos()) {
            checkedAt = System.nanoTime();
            usable = canQuery();
        }
        return usable;
    }

    private boolean register() {
        String namespace = temporal.getOptions().getNamespace();
        var operator = OperatorServiceGrpc.newBlockingStub(
                temporal.getWorkflowServiceStubs().blockingStub().getChannel());
        var list = ListSearchAttributesRequest.newBuilder().setNamespace(namespace);
        var known = operator.listSearchAttributes(list.build()).getCustomAttributesMap();
        var missing = AddSearchAttributesRequest.newBuilder().setNamespace(namespace);
        SearchAttributes.ALL.stream()
                .filter(key -> !known.containsKey(key.getName()))
                .forEach(key -> missing.putSearchAttributes(key.getName(), key.getValueType()));
        if (missing.getSearchAttributesCount() > 0) {
            operator.addSearchAttributes(missing.build());
        }
        return SearchAttributes.ALL.stream()
                .allMatch(key -> known.getOrDefault(key.getName(), key.getValueType()) == key.getValueType());
    }

    private boolean canQuery() {
        List<String> terms = Lists.transform(SearchAttributes.ALL, key -> key.getName() + " = 'x'");
        try {
            temporal.getWorkflowServiceStubs()
                    .blockingStub()
                    .withDeadlineAfter(CHECK_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                    .countWorkflowExecutions(CountWorkflowExecutionsRequest.newBuilder()
                            .setNamespace(temporal.getOptions().getNamespace())
                            .setQuery(String.join(" AND ", terms))
                            .build());
            return true;
        } catch (StatusRuntimeException unknown) {
            return false;
        }
    }
}
