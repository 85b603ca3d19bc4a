package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import java.util.List;

/**
 * Verifies that a database still has its data. It is called before a plan disrupts a member, as each member returns,
 * and at the end, so it must be fast and read-only. Meanwhile clients write and delete, and the primary may move: none
 * of that counts as a loss.
 */
public interface DataCheck {
    /**
     * The current position (such as an LSN or a GTID set) of the primary, and of any other member that {@link #compare}
     * needs. Empty if it cannot be determined.
     */
    List<DataPosition> positions(ComponentState state, Component seen);

    /** Compares the responding members with earlier positions. The list is never empty, but its members may be gone. */
    Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded);

    /** The result of {@link #compare}. */
    sealed interface Comparison {}

    /** The primary has everything that was recorded, and no serving member holds a different database. */
    record Intact() implements Comparison {}

    /** The database was emptied, rolled back or replaced. The text names the member and what it lacks. */
    record Missing(String what) implements Comparison {}

    /** No answer is possible yet, for example while there is no primary. The caller waits and calls again. */
    record Unknown(String why) implements Comparison {}
}
