package dev.dbops.operation;

import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Stores an operation's status in the Temporal workflow's memo, where clients can read it even if no worker is running. Each step has its own
 * memo key, so that an update adds one step to the workflow history instead of the whole plan.
 */
public final class StatusMemo {
    private static final String HEAD = "operation";
    private static final String STEP = "step-";

    private StatusMemo() {}

    public static Map<String, Object> entries(OperationStatus status) {
        Map<String, Object> entries = new TreeMap<>();
        entries.put(HEAD, status.withSteps(List.of()));
        for (int index = 0; index < status.steps().size(); index++) {
            String key = STEP + String.format(Locale.ROOT, "%04d", index);
            entries.put(key, status.steps().get(index));
        }
        return entries;
    }

    public static Optional<OperationStatus> read(Map<String, Payload> memo) {
        List<StepStatus> steps = memo.keySet().stream()
                .filter(key -> key.startsWith(STEP))
                .sorted()
                .flatMap(key -> Payloads.fromMemo(memo, key, StepStatus.class).stream())
                .toList();
        return Payloads.fromMemo(memo, HEAD, OperationStatus.class).map(head -> head.withSteps(steps));
    }
}
