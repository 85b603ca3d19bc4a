package dev.dbops.platform.operators;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster.Restriction;
import dev.dbops.cluster.Topology;
import dev.dbops.operation.OperationType;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What must not be done to one component: what its operator would undo, and what could lose data in its layout. */
record Restrictions(String component, List<Part> parts, Topology topology) {
    List<Restriction> all() {
        return Stream.of(OperationType.values())
                .flatMap(operation -> reverted(operation).or(() -> unsafe(operation)).stream()
                        .map(reason -> new Restriction(component, operation.verb(), reason)))
                .toList();
    }

    private Optional<String> reverted(OperationType operation) {
        return part().fields()
                .changedBy(operation)
                .map(field -> owned()
                        + (operation == OperationType.ROLLOUT
                                ? ", which replaces the pods itself; change " + field
                                        + " or another field there, or use dbops restart"
                                : ", which would undo the change; change " + field + " there instead"));
    }

    private Optional<String> unsafe(OperationType operation) {
        boolean restart = Set.of(OperationType.RESTART, OperationType.REBUILD, OperationType.EVACUATE)
                .contains(operation);
        if (!part().holdsData() || !(restart || operation == OperationType.SWITCHOVER)) {
            return Optional.empty();
        }
        boolean sharded = part().duty() == Part.Duty.SHARDS;
        Operator operator = part().operator();
        Optional<String> obstacle = topology.hasRoles() && !sharded
                ? operator.restartObstacle(part(), members()).filter(reason -> restart)
                : Optional.of(operator.withoutRoles(part())).filter(reason -> !restart || members() > 1 || sharded);
        return obstacle.map(reason -> owned() + ", and " + reason);
    }

    private int members() {
        return parts.stream()
                .mapToInt(part -> part.workload() instanceof StatefulSet set
                        ? requireNonNullElse(set.getSpec().getReplicas(), 1)
                        : 0)
                .sum();
    }

    private String owned() {
        return component + " is owned by " + part().owner().title();
    }

    private Part part() {
        return parts.get(0);
    }
}
