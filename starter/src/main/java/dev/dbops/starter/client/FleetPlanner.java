package dev.dbops.starter.client;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.PlanKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntConsumer;

/** Plans a fleet run by an ordinary dry run on each cluster, so that no history grows with the fleet. */
public record FleetPlanner(Operations operations) {
    /** Each dry run queries its database, and shares the workers with real operations. */
    private static final int AT_A_TIME = 8;

    /** Tells {@code onProgress} how many clusters have been planned. */
    public FleetPlan plan(FleetRequest request, List<ClusterRef> clusters, IntConsumer onProgress) {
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
            Throwable cause = failed.getCause() == null ? failed : failed.getCause();
            Throwables.throwIfUnchecked(cause);
            throw new IllegalStateException(cause);
        } finally {
            pool.shutdownNow();
        }
    }

    /** What the user confirms: each plan that is shown, and an empty plan for each cluster that is shown as refused. */
    public Map<String, PlanKeys> keysShown(FleetPlan fleet) {
        Map<String, PlanKeys> keys = new TreeMap<>();
        for (OperationStatus plan : Iterables.concat(fleet.shownPlans(), fleet.shownFailures())) {
            PlanKeys shown = operations.planShownBy(plan.id()).orElse(new PlanKeys(List.of(), List.of()));
            keys.put(plan.namespace() + "/" + plan.cluster(), shown);
        }
        return keys;
    }
}
