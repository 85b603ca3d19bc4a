package dev.dbops.engine.postgres;

import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a migration needs from the program that manages a PostgreSQL's members, such as Patroni or an operator. */
public interface PostgresManager {
    /** Returns the pod label in which the manager keeps each member's role. Its value on a replica is "replica". */
    String roleLabel();

    /** Returns the labels that select the members, or empty if the selector of their workload does. */
    default Optional<Map<String, String>> memberLabels() {
        return Optional.empty();
    }

    /** Tells the manager to leave these logical slots alone, or takes that back. */
    default void keepSlots(ComponentState state, Pod primary, List<String> slots, boolean keep) {}

    /** Returns the passwords that the manager keeps setting, by role. They are secrets. One that it removes is an empty text. */
    default Map<String, String> managedPasswords(ComponentState state) {
        return Map.of();
    }
}
