package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import java.util.List;

/**
 * Verifies that a database still has its data. The check runs before an operation disrupts a member, as each member comes back, and at the
 * end, so it must be fast and read-only. Clients' writes and deletes, or a change of primary, must not count as data loss.
 */
public interface DataCheck {
    /**
     * Returns the replication position (such as an LSN or a GTID set) of the primary, and of any other member that {@link #compare} needs.
     * Returns an empty list if the position cannot be determined.
     */
    List<DataPosition> positions(ComponentState state, Component seen);

    /** Checks that the members still have the data up to the recorded positions. The list is never empty, but may name deleted pods. */
    Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded);

    /** The result of checking whether a database still has the data that it had earlier. */
    sealed interface Comparison {}

    /** No data was lost: the primary has reached the recorded position, and no serving member holds a different database. */
    record Intact() implements Comparison {}

    /** The database was emptied, rolled back or replaced. The text names the member and what it lacks. */
    record Missing(String what) implements Comparison {}

    /** The data cannot be checked yet, for example because there is no primary. The caller waits and checks again. */
    record Unknown(String why) implements Comparison {}
}
