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

/** The list from which an operator creates a component's extra Services. Entries are text in its own format. */
public interface ServiceStore {
    /** The prefix that turns an entry's name into its Service's name. */
    String prefix();

    /** Reads the entries, by name, with no caching. Equal entries must have identical text. */
    Map<String, String> entries();

    /** Whether the entry is the expected one, ignoring defaults that the operator fills in. Null means no entry. */
    default boolean holds(@Nullable String present, @Nullable String expected) {
        return Objects.equals(present, expected);
    }

    /** Returns the entry with the wanted fields applied. Refuses a Service that the operator could not create. */
    String draft(Exposure wanted, @Nullable String present);

    /** Applies all the edits in one write. Fails unless each entry has either its old or its new value. */
    void write(List<Change.Services.Edit> edits);

    /** The Service that the entry describes: its type, and any annotations, selector and ports. */
    Service expected(String entry);

    /** What the operator has still to do about the list, if anything. */
    Optional<Pending> pending();
}
