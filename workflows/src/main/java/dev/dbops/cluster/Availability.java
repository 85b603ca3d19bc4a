package dev.dbops.cluster;

import dev.dbops.operation.OperationType;
import java.util.List;
import java.util.Optional;

/**
 * Which operations the cluster's present state allows.
 *
 * @param state the state in words, such as "stopped"
 * @param passing whether the state ends by itself, and so is worth waiting out
 * @param held whether another tool's operation has the cluster, which is waited for like a place in the queue
 */
public record Availability(String state, List<OperationType> allows, boolean passing, boolean held) {
    public Availability(String state, List<OperationType> allows, boolean passing) {
        this(state, allows, passing, false);
    }

    public static Availability heldBy(String holder) {
        return new Availability("held by " + holder, List.of(), true, true);
    }

    public static Availability running() {
        return new Availability("running", List.of(OperationType.values()), false);
    }

    public static Availability stopped() {
        return new Availability("stopped", List.of(OperationType.START, OperationType.STOP), false);
    }

    /** Why the operation may not run now, if it may not. */
    public Optional<String> obstacleTo(OperationType type) {
        if (allows.contains(type)) {
            return Optional.empty();
        }
        List<String> verbs = allows.stream().map(OperationType::verb).toList();
        return Optional.of(
                "the cluster is " + state + (verbs.isEmpty() ? "" : ", which allows only " + Names.list(verbs)));
    }
}
