package dev.dbops.postcondition;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.operation.OperationType;
import dev.dbops.plan.Impact;
import dev.dbops.plan.StepContext;
import dev.dbops.time.Deadline;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sees that each database still holds what it held: before a step disturbs it, as its members return, and at the end. Each check
 * compares with the one before. It catches the losses that no hazard foresaw, and once it has found one, no further member is touched.
 */
public final class DataChecks {
    /** A check that has just been made stands in for the next. */
    private static final Duration STANDS_FOR = Duration.ofSeconds(2);

    private final Map<String, List<DataPosition>> positions = new LinkedHashMap<>();
    private final Map<String, Deadline> fresh = new HashMap<>();
    private @Nullable String loss;

    /** What is missing, and what to do about it. */
    public Optional<String> loss() {
        return Optional.ofNullable(loss);
    }

    public void requireNoLoss() {
        if (loss != null) {
            throw new PermanentFailure(loss);
        }
    }

    public void before(Impact impact, StepContext context) {
        requireNoLoss();
        List<Disturbance> all = impact.disturbances();
        all.stream()
                .filter(each -> !(each instanceof Disturbance.FileEdit || each instanceof Disturbance.Harm))
                .map(Disturbance::component)
                .distinct()
                .filter(component -> !all.contains(new Disturbance.Startup(component)))
                .forEach(component -> checkUnlessFresh(component, context));
        all.forEach(each -> fresh.remove(each.component()));
    }

    /** Those that have been stopped have nothing to ask, and their next start is checked against the stop's record. */
    public void confirm(StepContext context) {
        List.copyOf(positions.keySet()).forEach(component -> checkUnlessFresh(component, context));
    }

    public void check(String component, StepContext context) {
        if (!REFUSES_HARM.applies()
                || !context.lastSeen().component(component).database().checksData()) {
            return;
        }
        OperationType type = context.request().type();
        List<DataPosition> recorded = positions.getOrDefault(component, List.of());
        boolean sinceStop = type == OperationType.START && recorded.isEmpty();
        DataActivities.Report report = context.named("check the data")
                .read(DataActivities.class, data -> data.checkData(context.scope(component), recorded, sinceStop));
        if (report.missing() != null) {
            // What a rebuild may lose is one replica's own, and never what the primary has.
            if (type == OperationType.REBUILD || !context.accepted().contains(HazardCode.DATA_LOSS.code())) {
                loss = "data is missing: " + report.missing() + Failures.NEXT
                        + "keep clients away, and copy every member's volume before anything restarts, since one may still have the data;"
                        + " then recover from it or from a backup. To go on without the data, repeat the operation with --accept data-loss";
                requireNoLoss();
            }
            context.warn("as accepted, data is missing: " + report.missing());
        } else if (report.unchecked() != null) {
            context.warn("the data of " + component + " was not checked: " + report.unchecked());
        }
        positions.put(
                component, report.positions().isEmpty() && report.missing() == null ? recorded : report.positions());
        fresh.put(component, new Deadline(STANDS_FOR));
    }

    private void checkUnlessFresh(String component, StepContext context) {
        Deadline stands = fresh.get(component);
        if (stands == null || stands.remaining().isZero()) {
            check(component, context);
        }
    }
}
