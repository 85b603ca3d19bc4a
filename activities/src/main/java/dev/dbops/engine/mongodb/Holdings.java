package dev.dbops.engine.mongodb;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which database one server holds, and how far it has come.
 *
 * @param part null where it did not answer, and the remark says why
 * @param setId null where it has never had a replica set's configuration
 * @param copies how many members of that configuration hold data
 * @param catalogId the UUID of admin.system.version, which a standalone server keeps for life
 * @param starts those of the starts that were asked about which its local.startup_log has
 */
record Holdings(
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
        /** Started for a replica set, and serving none. */
        APART,
        STANDALONE,
        /** An arbiter or a mongos. */
        NO_DATA
    }

    /** Whether an oplog's history includes an entry. */
    enum Finding {
        HAS,
        LACKS,
        /** It begins later, as after an initial sync, and in another term. */
        CANNOT_TELL
    }

    /**
     * @param lastWrite the last entry that changed data, or an older entry where there has long been none
     * @param found for each entry that was asked about, the first at or after its time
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
