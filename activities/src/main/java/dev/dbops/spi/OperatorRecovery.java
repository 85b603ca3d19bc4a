package dev.dbops.spi;

import dev.dbops.cluster.Pending;
import java.time.Instant;
import java.util.Optional;

/** An operator's recovery of its own backups into a new cluster. */
public interface OperatorRecovery {
    /** Returns when the named backup's data was current. Refuses if there is no such backup, or if it has not completed. */
    Instant takenAt(String backup);

    /** Returns what is pending before the WAL archive can reach this time. Returns empty if it does, or if the source cannot say. */
    Optional<Pending> archivedUpTo(Instant time);
}
