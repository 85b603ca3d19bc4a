package dev.dbops.spi;

import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Read-only checks, member by member, for a known database whose replication dbops does not operate. */
public interface UnmanagedServer extends DataCheck {
    /** Returns the members whose data may be lost if their pod is deleted, each with the reason. */
    Map<String, String> unsaved(ComponentState state);

    /** Returns the hazards that apply to individual members, such as a setting that would lose data at the next restart. */
    default List<Survey.MemberHazard> memberHazards(ComponentState state) {
        return List.of();
    }

    /** Returns the server versions that can open the data files, or empty if the database does not report its version. */
    default Optional<Versions> opens(ComponentState state) {
        return Optional.empty();
    }

    default Optional<ImageCheck> imageCheck() {
        return Optional.empty();
    }
}
