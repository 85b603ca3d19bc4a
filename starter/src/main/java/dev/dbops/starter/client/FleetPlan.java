package dev.dbops.starter.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Hazard;
import dev.dbops.fleet.FleetPolicy;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Payloads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The dry run of each cluster, in the order of the fleet run. */
public record FleetPlan(List<OperationStatus> plans) {
    private static final int MOST_PLANS_SHOWN = 10;
    private static final int MOST_FAILURES_SHOWN = 20;

    public List<OperationStatus> planned() {
        return plans.stream().filter(plan -> !failed(plan)).toList();
    }

    /** The first few, and the first to have each hazard. */
    public List<OperationStatus> shownPlans() {
        List<OperationStatus> shown = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (OperationStatus plan : planned()) {
            boolean newHazard =
                    seen.addAll(plan.hazards().stream().map(Hazard::code).toList());
            if (newHazard || shown.size() < MOST_PLANS_SHOWN) {
                shown.add(plan);
            }
        }
        return shown;
    }

    public List<OperationStatus> shownFailures() {
        return failures().stream().limit(MOST_FAILURES_SHOWN).toList();
    }

    /** Those that were refused, or that could not be planned. */
    public List<OperationStatus> failures() {
        return plans.stream().filter(FleetPlan::failed).toList();
    }

    /** Whether a fleet run would halt at the clusters that have no plan. */
    public boolean halts(FleetPolicy pace) {
        return failures().size() > pace.maxFailures()
                || plans.stream().limit(pace.canary()).anyMatch(FleetPlan::failed);
    }

    /** A cluster that could not be planned counts for more than a refusal, because nothing is known about it. */
    public Exit exit() {
        if (failures().isEmpty()) {
            return Exit.OK;
        }
        return failures().stream().allMatch(OperationStatus::refused) ? Exit.REFUSED : Exit.FAILED;
    }

    public String message() {
        List<OperationStatus> failures = failures();
        if (failures.isEmpty()) {
            return "dry run: nothing was changed";
        }
        OperationStatus first = failures.get(0);
        String outcome = exit() == Exit.REFUSED ? "would be refused" : "could not be planned";
        return failures.size() + " of " + plans.size() + " clusters " + outcome + ", and nothing was changed; "
                + first.namespace() + "/" + first.cluster() + ": " + first.message();
    }

    /** The output of -o json: the fleet run that has not begun, with each cluster's plan in its row. */
    public JsonNode document(FleetStatus untouched) {
        ObjectNode document = Payloads.json().valueToTree(untouched);
        document.put("phase", (exit() == Exit.OK ? Phase.SUCCEED : Phase.FAILED).toString());
        document.put("message", message());
        for (int index = 0; index < plans.size(); index++) {
            OperationStatus plan = plans.get(index);
            ObjectNode row = (ObjectNode) document.path("clusters").path(index);
            if (failed(plan)) {
                row.put("phase", plan.phase().toString()).put("message", plan.message());
            }
            row.put("refused", plan.refused());
            row.set("steps", Payloads.json().valueToTree(plan.steps()));
            row.set("warnings", Payloads.json().valueToTree(plan.warnings()));
            row.set("hazards", Payloads.json().valueToTree(plan.hazards()));
        }
        return document;
    }

    private static boolean failed(OperationStatus plan) {
        return plan.phase() != Phase.SUCCEED;
    }
}
