package dev.dbops.spi;

import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What dbops can ask of a known database server whose replication it does not operate. Each member stands for itself. */
public interface UnmanagedServer extends DataCheck {
    /** By member, why its data may not outlive its pod. See {@link dev.dbops.cluster.Survey#unsaved}. */
    Map<String, String> unsaved(ComponentState state);

    /** What would go wrong when a member starts again. */
    default List<Survey.MemberHazard> memberHazards(ComponentState state) {
        return List.of();
    }

    /** The versions that can open its data, where it says. */
    default Optional<Versions> opens(ComponentState state) {
        return Optional.empty();
    }

    default Optional<ImageCheck> imageCheck() {
        return Optional.empty();
    }
}
