package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Member;
import dev.dbops.hold.Approval;
import dev.dbops.hold.Hold;
import dev.dbops.identity.Canceller;
import dev.dbops.operation.FinalState;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.operation.Restored;
import dev.dbops.operation.Rights;
import dev.dbops.operation.SavedComponent;
import dev.dbops.operation.SearchAttributes;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StatusPage;
import dev.dbops.operation.StepStatus;
import dev.dbops.operation.StepStatus.State;
import dev.dbops.operation.Telemetry;
import dev.dbops.plan.MaterialChange;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.undo.Change;
import dev.dbops.undo.Undoing;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tracks an operation's status, and publishes it to Temporal: in the workflow's memo, in its search attributes and in the web UI. */
final class Progress {
    /** The requester. The attestation in the memo is left out until {@link Admission} has verified it. */
    Origin origin = Origin.ofThisRun().withAttestation(null);

    final List<String> leftovers = new ArrayList<>();
    final List<Change> changes = new ArrayList<>();
    boolean accepted;
    boolean refused;
    boolean hasWindow;

    @Nullable
    Canceller canceller;

    @Nullable
    String server;

    @Nullable
    Restored restored;

    private final OperationRequest request;
    private final List<StepStatus> steps = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<Hazard> hazards = new ArrayList<>();
    private final List<Approval> approvals = new ArrayList<>();
    private final Map<String, Object> published = new HashMap<>();
    private List<SavedComponent> lastConfiguration = List.of();
    private Phase phase = Phase.PENDING;
    private String message = "checking the request";
    private int planStart;
    private int planEnd;
    private boolean searchable;

    private @Nullable Hold hold;
    private @Nullable Double stall;
    private @Nullable Instant startedAt;
    private @Nullable Instant finishedAt;
    private @Nullable FinalState databaseState;

    Progress(OperationRequest request) {
        this.request = request;
    }

    OperationStatus status() {
        long done = steps.subList(planStart, planEnd).stream()
                .filter(step -> step.status().done())
                .count();
        Undoing undoes = request.options().undoes();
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
                lastConfiguration,
                List.copyOf(changes),
                hold,
                List.copyOf(approvals),
                origin.requestedBy(),
                request.options().reason(),
                origin.schedule(),
                origin.fleet(),
                undoes == null ? null : undoes.id(),
                List.copyOf(hazards),
                databaseState,
                origin.attestation() != null,
                canceller == null ? null : canceller.by(),
                canceller != null && canceller.attestation() != null,
                Rights.overrides(request.options(), hasWindow),
                restored);
    }

    void makeSearchable() {
        searchable = setSearchAttributes(this::status);
    }

    /** Sets the workflow's search attributes. Returns false, and sets nothing, if they are not registered in Temporal. */
    static boolean setSearchAttributes(Supplier<OperationStatus> current) {
        LocalActivityOptions local = LocalActivityOptions.newBuilder()
                .setStartToCloseTimeout(Duration.ofMinutes(1))
                .build();
        if (!Workflow.newLocalActivityStub(ClusterActivities.class, local).searchAttributesRegistered()) {
            return false;
        }
        OperationStatus status = current.get(); // after the activity, as a cancellation may change the phase meanwhile
        Workflow.upsertTypedSearchAttributes(
                SearchAttributes.NAMESPACE.valueSet(status.namespace()),
                SearchAttributes.CLUSTER.valueSet(status.cluster()),
                SearchAttributes.PHASE.valueSet(status.phase().toString()));
        return true;
    }

    /** Moves the operation to the given phase. An operation that is Cancelling can only move to Succeed, Failed or Cancelled. */
    void enter(Phase next, String message) {
        if (phase.ended() || (phase == Phase.CANCELLING && !next.ended())) {
            return;
        }
        if (next != phase && searchable) {
            Workflow.upsertTypedSearchAttributes(SearchAttributes.PHASE.valueSet(next.toString()));
        }
        phase = next;
        hold = null;
        startedAt = startedAt == null && next == Phase.CREATING ? now() : startedAt;
        finishedAt = next.ended() ? now() : null;
        say(message);
    }

    void end(Phase last, String message, FinalState state) {
        databaseState = state;
        if (!request.options().dryRun()) {
            steps.replaceAll(StepStatus::abandoned);
        }
        enter(last, message);
        Telemetry.ended(status());
    }

    void say(String message) {
        this.message = message;
        Telemetry.log(request, phase, message);
        publish();
    }

    /** Publishes the approval, start time or maintenance window that the operation is waiting for, and marks the request as accepted. */
    void hold(Hold next) {
        accepted = true;
        hold = next;
        say(next.explain(Workflow.getInfo().getWorkflowId()));
    }

    void release(String message) {
        hold = null;
        say(message);
    }

    void approved(Approval approval) {
        approvals.add(approval);
        release("approved by " + approval.shownBy());
    }

    /** Clears the steps, warnings and hazards from the status, so that a new plan can replace them. */
    void dropPlan() {
        steps.clear();
        warnings.clear();
        hazards.clear();
        planStart = 0;
        planEnd = 0;
    }

    /** Adds the plan's steps, warnings and hazards to the operation's status. Returns the index of the plan's first step. */
    int adopt(Plan plan, Cluster cluster) {
        lastConfiguration = cluster.components().stream()
                .map(each -> new SavedComponent(
                        each.name(),
                        each.replicas(),
                        each.primary().map(Member::name).orElse(null),
                        each.workload().template()))
                .toList();
        if (request.options().dryRun() && REFUSES_HARM.applies()) {
            show(plan);
        }
        plan.warnings().forEach(this::warn);
        declare(plan.hazards());
        planStart = append(plan.steps(), "", cluster);
        planEnd = steps.size();
        return planStart;
    }

    void show(Plan plan) {
        Workflow.upsertMemo(Map.of(PlanKeys.SHOWN, MaterialChange.keys(plan)));
    }

    /** Appends steps to the operation's status, and returns the index of the first step appended. */
    int append(List<Step> more, String prefix, Cluster cluster) {
        int first = steps.size();
        more.forEach(
                step -> steps.add(new StepStatus(prefix + step.nameIn(cluster), State.PENDING, "", null, null, null)));
        return first;
    }

    /** Marks the step as Processing, and returns the step's name. */
    String start(int index) {
        String name = steps.get(index).name();
        steps.set(index, new StepStatus(name, State.PROCESSING, "", now(), null, null));
        say(name);
        return name;
    }

    /** Records a step's result without publishing it, because the next status update follows in the same Temporal workflow task. */
    void finish(int index, State state, String message) {
        StepStatus step = steps.get(index);
        String pause = stall == null ? "" : String.format(Locale.ROOT, "; clients were paused for %.1fs", stall);
        steps.set(index, new StepStatus(step.name(), state, message + pause, step.startedAt(), now(), stall));
        stall = null;
    }

    void stalled(Duration time) {
        stall = time.toMillis() / 1000.0;
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    void declare(List<Hazard> found) {
        hazards.clear();
        hazards.addAll(found);
        found.forEach(hazard -> warn(hazard.message()));
    }

    void publish() {
        OperationStatus status = status();
        Map<String, Object> changed = StatusMemo.entries(status);
        published.keySet().forEach(key -> changed.putIfAbsent(key, null)); // null deletes the memo entry
        changed.entrySet().removeIf(entry -> Objects.equals(entry.getValue(), published.get(entry.getKey())));
        if (!changed.isEmpty()) {
            Workflow.upsertMemo(changed);
            published.putAll(changed);
            Workflow.setCurrentDetails(StatusPage.render(status));
        }
    }

    static Instant now() {
        return Instant.ofEpochMilli(Workflow.currentTimeMillis());
    }
}
