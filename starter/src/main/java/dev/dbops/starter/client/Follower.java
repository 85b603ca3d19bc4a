package dev.dbops.starter.client;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StatusMemo;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.history.v1.HistoryEvent;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Follows one operation through the changes to its memo. It survives a restart of Temporal. */
final class Follower {
    private static final Duration ASK_WHAT_IT_WAITS_FOR = Duration.ofSeconds(2);

    private final Temporal temporal;
    private final History history;
    private final Consumer<OperationStatus> onChange;
    private final Map<String, Payload> memo = new HashMap<>();
    private OperationStatus status;

    Follower(Temporal temporal, OperationStatus known, Consumer<OperationStatus> onChange) {
        this.temporal = temporal;
        this.history = new History(temporal, known.id());
        this.onChange = onChange;
        this.status = OperationStatus.submitted(
                known.id(),
                known.type(),
                known.namespace(),
                known.cluster(),
                known.dryRun(),
                known.createdAt(),
                known.requestedBy(),
                known.reason());
    }

    static OperationStatus noting(OperationStatus status, Optional<String> note) {
        return note.map(text ->
                        status.withMessage(status.phase() == Phase.PENDING ? text : status.message() + ": " + text))
                .orElse(status);
    }

    OperationStatus until(Predicate<OperationStatus> enough) {
        long lastContact = System.nanoTime();
        while (!history.closed() && !enough.test(status)) {
            try {
                advance();
                lastContact = System.nanoTime();
            } catch (StatusRuntimeException unreachable) {
                Unreachable.throwIfOutageIsLong(lastContact, status.id());
                onChange.accept(status.withMessage("waiting for Temporal"));
                LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
            }
        }
        return status;
    }

    private void advance() {
        List<HistoryEvent> events = history.next(ASK_WHAT_IT_WAITS_FOR);
        if (events.isEmpty()) {
            onChange.accept(noting(status, temporal.describe(status.id()).flatMap(Statuses::waitingFor)));
        }
        for (HistoryEvent event : events) {
            if (event.hasWorkflowPropertiesModifiedEventAttributes()) {
                memo.putAll(event.getWorkflowPropertiesModifiedEventAttributes()
                        .getUpsertedMemo()
                        .getFieldsMap());
                status = StatusMemo.read(memo).orElse(status);
                onChange.accept(status);
            } else if (History.closes(event)) {
                status = Statuses.closedBy(event, status);
            }
        }
    }
}
