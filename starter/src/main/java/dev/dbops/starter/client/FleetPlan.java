package dev.dbops.starter.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Hazard;
import dev.dbops.fleet.FleetPolicy;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.temporal.Payloads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntConsumer;

/** The dry-run results of a fleet run (one operation on many clusters): one for each cluster, in the order that they would run. */
public record FleetPlan(List<OperationStatus> plans) {
    /** Limits concurrent dry runs, because each queries its database and competes with real operations for workers. */
    private static final int AT_A_TIME = 8;

    private static final int MAX_PLANS_SHOWN = 10;
    private static final int MAX_FAILURES_SHOWN = 20;

    public List<OperationStatus> planned() {
        return plans.stream().filter(plan -> !failed(plan)).toList();
    }

    /** Returns the plans to print: the first few, plus any later plan that warns of a kind of risk (a hazard code) not yet shown. */
    public List<OperationStatus> shownPlans() {
        List<OperationStatus> shown = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (OperationStatus plan : planned()) {
            boolean newHazard =
                    seen.addAll(plan.hazards().stream().map(Hazard::code).toList());
            if (newHazard || shown.size() < MAX_PLANS_SHOWN) {
                shown.add(plan);
            }
        }
        return shown;
    }

    public List<OperationStatus> shownFailures() {
        return failures().stream().limit(MAX_FAILURES_SHOWN).toList();
    }

    /** Returns the dry runs that were refused or that failed. */
    public List<OperationStatus> failures() {
        return plans.stream().filter(FleetPlan::failed).toList();
    }

    /** Returns whether the real run would stop early: more dry runs failed than maxFailures allows, or one failed on a canary (the first clusters). */
    public boolean halts(FleetPolicy pace) {
        return failures().size() > pace.maxFailures()
                || plans.stream().limit(pace.canary()).anyMatch(FleetPlan::failed);
    }

    /** Returns the exit code for all the dry runs. It is REFUSED only if every failure was a refusal; any other error makes it FAILED. */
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

    /** Builds the output of -o json: the status of the fleet run before it starts, with each cluster's plan added to its row. */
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

    /** Dry-runs each cluster in a separate workflow, so that no history grows with the fleet's size. {@code onProgress} gets the number finished. */
    public static FleetPlan of(
            Operations operations, FleetRequest request, List<ClusterRef> clusters, IntConsumer onProgress) {
        ThreadFactory daemons = new ThreadFactoryBuilder()
                .setNameFormat("fleet-plan")
                .setDaemon(true)
                .build();
        ExecutorService pool = Executors.newFixedThreadPool(AT_A_TIME, daemons);
        try {
            List<Future<OperationStatus>> asked = clusters.stream()
                    .map(cluster -> pool.submit(() -> operations.dryRun(request.operationFor(cluster))))
                    .toList();
            List<OperationStatus> plans = new ArrayList<>();
            for (Future<OperationStatus> plan : asked) {
                plans.add(Uninterruptibles.getUninterruptibly(plan));
                onProgress.accept(plans.size());
            }
            return new FleetPlan(plans);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        } finally {
            pool.shutdownNow();
        }
    }

    /** Returns the plans that the user saw and confirmed, by cluster. A cluster that was shown as refused gets an empty plan. */
    public Map<String, PlanKeys> keysShown(Operations operations) {
        Map<String, PlanKeys> keys = new TreeMap<>();
        for (OperationStatus plan : Iterables.concat(shownPlans(), shownFailures())) {
            PlanKeys shown = operations.planShownBy(plan.id()).orElse(new PlanKeys(List.of(), List.of()));
            keys.put(plan.namespace() + "/" + plan.cluster(), shown);
        }
        return keys;
    }
}
