package dev.dbops.fleet;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.failure.Failures;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.temporal.Stubs;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Judges a canary after the soak. One that cannot be seen has not passed. */
final class Canaries {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private Canaries() {}

    static Optional<String> problem(OperationRequest operation, ClusterRef canary) {
        try {
            ClusterActivities clusters = Stubs.of(ClusterActivities.class, "look at the canary " + canary, LIMIT);
            return problem(
                    operation, SAFE_BY_DEFAULT.applies() ? clusters.survey(canary, false) : clusters.observe(canary));
        } catch (ActivityFailure unseen) {
            CancellationScope.throwCanceled();
            return Optional.of(Failures.message(unseen));
        }
    }

    private static Optional<String> problem(OperationRequest operation, Cluster canary) {
        List<String> named = operation.target().components();
        List<Component> touched = canary.components().stream()
                .filter(component -> named.isEmpty() || named.contains(component.name()))
                .toList();
        boolean stopped = touched.stream()
                .allMatch(component ->
                        component.members().isEmpty() && component.workload().replicas() == 0);
        if (operation.type() == OperationType.STOP) {
            return stopped ? Optional.empty() : Optional.of("it is running again");
        } else if (stopped && operation.type() != OperationType.SCALE) {
            return Optional.of("it has no members");
        }
        return canary.components().stream()
                .flatMap(component -> component.problem().stream())
                .findFirst();
    }
}
