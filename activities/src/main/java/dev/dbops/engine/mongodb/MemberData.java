package dev.dbops.engine.mongodb;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The identity and oplog position of one MongoDB server's data, as history.js reports them.
 *
 * @param part the server's role; null if it did not respond, in which case {@code remark} says why
 * @param setId the replicaSetId; null if the server has never had a replica set configuration
 * @param copies the number of data-bearing members in the replica set configuration
 * @param catalogId the UUID of admin.system.version, which never changes on a standalone server
 * @param starts the previously recorded start times that are still in the server's local.startup_log
 */
record MemberData(
        String pod,
        @Nullable Part part,
        @Nullable String remark,
        @Nullable String setId,
        int copies,
        @Nullable Oplog oplog,
        int rollbackId,
        @Nullable String catalogId,
        @Nullable Long lastStart,
        List<Long> starts) {

    enum Part {
        PRIMARY,
        SECONDARY,
        /** The server was started with a replica set name, but is neither primary nor secondary. */
        APART,
        STANDALONE,
        /** The server is an arbiter or a mongos, so it stores no data. */
        NO_DATA
    }

    /** Whether a member has applied a given oplog entry. */
    enum Finding {
        HAS,
        LACKS,
        /** Unknown, because the member's oplog starts after that entry and in a later term, as it does after an initial sync. */
        CANNOT_TELL
    }

    /**
     * A summary of one member's oplog.
     *
     * @param lastWrite the last entry that changed data, or a day-old entry if there has been none since
     * @param found for each optime that was searched for, the first entry at or after its time
     */
    record Oplog(Optime first, Optime last, Optime lastWrite, List<Optime> found) {
        Finding find(Optime entry) {
            if (found.contains(entry)) {
                return Finding.HAS;
            } else if (Optime.BY_TIME.compare(first, entry) <= 0 || first.term() < entry.term()) {
                return Finding.LACKS;
            }
            return first.term() == entry.term() ? Finding.HAS : Finding.CANNOT_TELL;
        }
    }

    boolean serves() {
        return part == Part.PRIMARY || part == Part.SECONDARY;
    }

    Finding find(Optime entry) {
        return oplog == null ? Finding.CANNOT_TELL : oplog.find(entry);
    }
}
