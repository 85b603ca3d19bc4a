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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that each database still has its data: before a disruptive step, when members come back, and at the end. Each check compares the
 * replication position (LSN, GTID and so on) with the one from the previous check. Once data is found to be missing, the operation touches no
 * more members.
 */
public final class DataChecks {
    /** A component's data is not checked again within this time of its last check. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(2);

    private final Map<String, List<DataPosition>> positions = new LinkedHashMap<>();
    private final Map<String, Deadline> fresh = new HashMap<>();
    private @Nullable String loss;

    /** Returns a message that says which data is missing and what to do, or empty if no data loss was found. */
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
        Set<String> checked = new HashSet<>();
        for (Disturbance each : all) {
            boolean onlySettings = each instanceof Disturbance.FileEdit || each instanceof Disturbance.Harm;
            if (!onlySettings
                    && !all.contains(new Disturbance.Startup(each.component()))
                    && checked.add(each.component())) {
                checkUnlessFresh(each.component(), context);
            }
        }
        all.forEach(each -> fresh.remove(each.component()));
    }

    /** Checks for data loss when the operation ends. A stopped database cannot be queried, so 'dbops start' checks it later. */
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
            // In a rebuild, --accept data-loss allows wiping the replica, but never losing the primary's data.
            if (type == OperationType.REBUILD || !context.accepted().contains(HazardCode.DATA_LOSS.code())) {
                loss = "data is missing: " + report.missing() + Failures.NEXT
                        + "stop client traffic, and copy every member's volume before anything restarts, since one may still have the data;"
                        + " then recover from it or from a backup. To continue without the data, repeat the operation with --accept data-loss";
                requireNoLoss();
            }
            context.warn("data is missing (accepted with --accept data-loss): " + report.missing());
        } else if (report.unchecked() != null) {
            context.warn("the data of " + component + " was not checked: " + report.unchecked()
                    + "; dbops cannot confirm that none was lost");
        }
        positions.put(
                component, report.positions().isEmpty() && report.missing() == null ? recorded : report.positions());
        fresh.put(component, new Deadline(FRESH_FOR));
    }

    private void checkUnlessFresh(String component, StepContext context) {
        Deadline expiry = fresh.get(component);
        if (expiry == null || expiry.remaining().isZero()) {
            check(component, context);
        }
    }
}
