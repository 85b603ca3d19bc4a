package dev.dbops.operation;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.StepStatus.State;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operation's status as it changes, and its publication in the memo, the search attributes and the web UI. */
final class Progress {
    private final OperationRequest request;
    private final List<StepStatus> steps = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> leftovers = new ArrayList<>();
    private final Map<String, Object> published = new HashMap<>();
    private List<SavedComponent> lastConfiguration = List.of();
    private Phase phase = Phase.PENDING;
    private String message = "checking the request";
    private int planStart;
    private int planEnd;
    private boolean searchable;
    private boolean accepted;
    private boolean refused;
    private @Nullable String server;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;

    Progress(OperationRequest request) {
        this.request = request;
    }

    OperationStatus status() {
        long done = steps.subList(planStart, planEnd).stream()
                .filter(step -> step.status().done())
                .count();
        return new OperationStatus(
                Workflow.getInfo().getWorkflowId(),
                request.type(),
                request.target().namespace(),
                request.target().cluster(),
                phase,
                done + "/" + (planEnd - planStart),
                message,
                List.copyOf(steps),
                List.copyOf(warnings),
                List.copyOf(leftovers),
                accepted,
                refused,
                request.options().dryRun(),
                server,
                Instant.ofEpochMilli(Workflow.getInfo().getRunStartedTimestampMillis()),
                startedAt,
                finishedAt,
                lastConfiguration);
    }

    Phase phase() {
        return phase;
    }

    boolean anyStepStarted() {
        return steps.stream().anyMatch(step -> step.status() != State.PENDING);
    }

    void makeSearchable() {
        searchable = true;
        Workflow.upsertTypedSearchAttributes(
                SearchAttributes.NAMESPACE.valueSet(request.target().namespace()),
                SearchAttributes.CLUSTER.valueSet(request.target().cluster()),
                SearchAttributes.PHASE.valueSet(phase.toString()));
    }

    void accept() {
        accepted = true;
    }

    void refuse() {
        refused = true;
    }

    void saw(Cluster cluster) {
        server = cluster.server();
    }

    /** Cancelling gives way only to a final phase. */
    void enter(Phase next, String message) {
        if (phase.ended() || (phase == Phase.CANCELLING && !next.ended())) {
            return;
        }
        if (next != phase && searchable) {
            Workflow.upsertTypedSearchAttributes(SearchAttributes.PHASE.valueSet(next.toString()));
        }
        phase = next;
        startedAt = startedAt == null && next == Phase.CREATING ? now() : startedAt;
        finishedAt = next.ended() ? now() : null;
        say(message);
        if (next.ended()) {
            Telemetry.ended(status());
        }
    }

    void say(String message) {
        this.message = message;
        Telemetry.log(request, phase, message);
        publish();
    }

    /** Lists the plan's steps, and returns the index of the first. */
    int adopt(Plan plan, Cluster cluster) {
        lastConfiguration =
                cluster.components().stream().map(SavedComponent::of).toList();
        plan.warnings().forEach(this::warn);
        planStart = append(plan.steps(), "");
        planEnd = steps.size();
        return planStart;
    }

    /** Lists more steps, and returns the index of the first. */
    int append(List<Step> more, String prefix) {
        int first = steps.size();
        more.forEach(step -> steps.add(StepStatus.pending(prefix + step.name())));
        return first;
    }

    /** Returns the step's name as it is listed. */
    String start(int index) {
        String name = steps.get(index).name();
        steps.set(index, new StepStatus(name, State.PROCESSING, "", now(), null));
        say(name);
        return name;
    }

    /** Published with the next change, which follows in the same workflow task. */
    void finish(int index, State state, String message) {
        StepStatus step = steps.get(index);
        steps.set(index, new StepStatus(step.name(), state, message, step.startedAt(), now()));
    }

    void warn(String warning) {
        if (!warnings.contains(warning)) {
            warnings.add(warning);
        }
    }

    void leaveBehind(String leftover) {
        leftovers.add(leftover);
    }

    private void publish() {
        OperationStatus status = status();
        Map<String, Object> changed = StatusMemo.entries(status);
        changed.entrySet().removeIf(entry -> entry.getValue().equals(published.get(entry.getKey())));
        if (!changed.isEmpty()) {
            Workflow.upsertMemo(changed);
            published.putAll(changed);
            Workflow.setCurrentDetails(StatusPage.render(status));
        }
    }

    private static Instant now() {
        return Instant.ofEpochMilli(Workflow.currentTimeMillis());
    }
}
