package dev.dbops.spi;

import dev.dbops.cluster.Pending;
import dev.dbops.expose.Exposure;
import dev.dbops.undo.Change;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The list from which an operator makes a component's extra Services. Entries are texts in the platform's own form. */
public interface ServiceStore {
    /** What comes before an entry's name in the name of its Service. */
    String prefix();

    /** Reads afresh. Equal entries have equal texts. */
    Map<String, String> entries();

    /** Whether the present entry is the expected one, but for what the operator fills in. Null stands for no entry. */
    default boolean holds(@Nullable String present, @Nullable String expected) {
        return Objects.equals(present, expected);
    }

    /** The entry with what is wanted laid over it. Refuses what the operator could not make. */
    String draft(Exposure wanted, @Nullable String present);

    /** One write. Fails unless each entry has one of its two values. */
    void write(List<Change.Services.Edit> edits);

    /** What the entry says of its Service: the type, and any annotations, selector and ports. */
    Service expected(String entry);

    /** Why the operator has not yet acted on the list, if it has not. */
    Optional<Pending> pending();
}
