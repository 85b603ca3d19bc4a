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

/** The list in an operator's custom resource from which it creates a component's extra Services. Each entry is passed as text. */
public interface ServiceStore {
    /** Returns the prefix that the operator adds to a list entry's name to form the name of its Service. */
    String prefix();

    /** Reads the operator's list of Services, by name, with no caching. Equal entries must have identical text. */
    Map<String, String> entries();

    /** Whether two entries of the operator's Service list match, ignoring defaults that the operator fills in. Null means no entry. */
    default boolean holds(@Nullable String present, @Nullable String expected) {
        return Objects.equals(present, expected);
    }

    /** Returns the Service's list entry with the wanted fields applied. Throws a Refusal if the operator could not create the Service. */
    String draft(Exposure wanted, @Nullable String present);

    /** Applies all the edits to the operator's Service list in one write. Fails if an entry has neither its old nor its new value. */
    void write(List<Change.Services.Edit> edits);

    /** Returns the Service that the operator should create from this list entry: its type, and any annotations, selector and ports. */
    Service expected(String entry);

    /** Returns what the operator has not yet done to apply its list of Services, or empty if it has finished. */
    Optional<Pending> pending();
}
