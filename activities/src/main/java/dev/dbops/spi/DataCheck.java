package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import java.util.List;

/**
 * Tells whether a database still holds the data that it held. It is asked before a plan disturbs a member, as each member returns
 * and at the end, and so must be quick, and must change nothing. Clients write and delete meanwhile, and the primary may move: none of that is a loss.
 */
public interface DataCheck {
    /** Where the data stands now: on the primary, and on any other member that a later comparison needs. None where that cannot be told. */
    List<DataPosition> positions(ComponentState state, Component seen);

    /** Compares the members that answer with earlier positions. Those are never empty, and their members may be gone. */
    Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded);

    /** What a comparison showed. */
    sealed interface Comparison {}

    /** The primary has all that was recorded, and no member that serves holds another database. */
    record Intact() implements Comparison {}

    /** Emptied, rolled back or another database. The text is a whole clause that names the member and says what is missing. */
    record Missing(String what) implements Comparison {}

    /** It cannot be told just now, as while there is no primary. The caller waits, and asks again. */
    record Unknown(String why) implements Comparison {}
}
