package dev.dbops.spi;

import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Read-only checks, member by member, for a known database whose replication dbops does not operate. */
public interface UnmanagedServer extends DataCheck {
    /** For each member whose data may not survive its pod, the reason. See {@link dev.dbops.cluster.Survey#unsaved}. */
    Map<String, String> unsaved(ComponentState state);

    /** What would go wrong when a member starts again. */
    default List<Survey.MemberHazard> memberHazards(ComponentState state) {
        return List.of();
    }

    /** The server versions that can open the data, if the database reports that. */
    default Optional<Versions> opens(ComponentState state) {
        return Optional.empty();
    }

    default Optional<ImageCheck> imageCheck() {
        return Optional.empty();
    }
}
