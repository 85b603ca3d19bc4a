package dev.dbops.engine.sentinel;

import java.util.List;
import java.util.Optional;

/**
 * Detects whether Redis has lost data since its counters were recorded. Fewer keys prove nothing, since clients delete keys and keys expire. So the
 * evidence is taken in this order, and the first that is conclusive decides:
 * <ol>
 * <li>The replication ID: a primary that continues it past the recorded offset has had every write.
 * <li>The RDB or append-only files that a restarted server loaded: whether they are the recorded ones, and were complete.
 * <li>The key counts, if no client has run a command that removes keys.
 * </ol>
 *
 * Eviction under a lower memory limit is checked separately, since it is replicated like any deletion.
 *
 * @param primary the primary's counters, as recorded earlier
 * @param recorded the counters of every member that responded then
 */
record LossDetector(Dataset primary, List<Dataset> recorded) {
    /** A lower bound on the bytes that one key takes in Redis' replication stream, used to work out how many keys a replica's lag can explain. */
    private static final int SHORTEST_KEY = 6;

    /** Describes the data that the current Redis primary has lost, or returns empty if none. */
    Optional<String> ofPrimary(Dataset now) {
        return evicted(now).or(() -> primary.keys() == 0 ? Optional.empty() : notContinued(now));
    }

    /** Describes the keys that a Redis replica lacks although it claims to be in sync. Returns empty if none, or if it is still syncing. */
    Optional<String> ofReplica(Dataset now, Dataset leader) {
        if (!now.follows(leader)) {
            return Optional.empty();
        }
        long behind = leader.offset() - now.offset();
        boolean lacks = behind >= 0 && leader.keysWithoutTtl() - now.keysWithoutTtl() > behind / SHORTEST_KEY;
        String what = now.member() + " follows " + leader.member() + ", but has only " + now.keysWithoutTtl()
                + " of its " + leader.keysWithoutTtl() + " keys without a TTL";
        return evicted(now).or(() -> when(lacks, what));
    }

    private Optional<String> evicted(Dataset now) {
        Dataset before = own(now).filter(now::sameProcessAs).orElse(null);
        long evicted = now.number("evicted_keys") - (before == null ? 0 : before.number("evicted_keys"));
        long limit = now.number("maxmemory");
        String policy = now.text("maxmemory_policy");
        boolean tighter = primary.number("maxmemory") == 0
                || limit < primary.number("maxmemory")
                || (primary.text("maxmemory_policy").equals("noeviction") && !policy.equals("noeviction"));
        boolean setMeanwhile = before != null
                && (before.number("maxmemory") != limit
                        || !before.text("maxmemory_policy").equals(policy));
        return when(
                evicted > 0 && limit > 0 && limit < primary.number("memory") && tighter && !setMeanwhile,
                now.member() + " has evicted " + evicted + " keys: its maxmemory is " + limit + ", and the "
                        + primary.keys() + " keys of " + primary.member() + " took " + primary.number("memory")
                        + " bytes");
    }

    private Optional<String> notContinued(Dataset now) {
        if (now.replicationId().equals(primary.replicationId()) || (now.sameProcessAs(primary) && !now.copied())) {
            return Optional.empty();
        }
        boolean fromFiles = !now.copied() && restarted(now);
        if (now.text("master_replid2").equals(primary.replicationId()) && !(fromFiles && now.aofEnabled())) {
            long lacking = primary.offset() - (now.number("second_repl_offset") - 1);
            // Pings also advance the replication offset, so a lower one is not data loss if the RDB had every write.
            boolean saved =
                    fromFiles && own(now).filter(then -> savedAll(then, now)).isPresent();
            return when(
                    lacking > 0 && !saved,
                    now.member() + " has rolled back: it lacks the last " + lacking + " bytes of what "
                            + primary.member() + " had replicated, and has " + counts(now));
        }
        return fromFiles ? notLoaded(now) : uncounted(now);
    }

    private Optional<String> notLoaded(Dataset now) {
        Optional<Dataset> own = own(now);
        if (own.filter(then -> !then.isPrimary() && !then.follows(primary)).isPresent()) {
            return Optional.of(now.member() + " became primary from its own files, though it was not replicating from "
                    + primary.member() + "; it has " + counts(now));
        } else if (own.filter(then -> loadedSameFile(then, now)).isPresent()) {
            Dataset then = own.get();
            boolean whole = now.aofEnabled()
                    ? then.aofEnabled() && now.number("aof_current_size") >= then.number("aof_current_size")
                    : savedAll(then, now);
            String file = now.aofEnabled() ? "an append-only file" : "a snapshot";
            String what = " has rolled back: it started from " + file + " that lacks the latest writes, and has ";
            return when(!whole, now.member() + what + counts(now));
        }
        return when(foundNoFile(now), now.member() + " started empty, and has " + counts(now))
                .or(() -> uncounted(now));
    }

    /** Describes the loss if Redis has fewer keys than recorded and no client deleted any. After a start from an RDB file, counts the keys that it loaded. */
    private Optional<String> uncounted(Dataset now) {
        boolean snapshot =
                !now.copied() && !now.aofEnabled() && now.values().has("rdb_last_load_keys_loaded") && restarted(now);
        long accounted = snapshot
                ? now.number("rdb_last_load_keys_loaded") + now.number("rdb_last_load_keys_expired")
                : now.keys() + now.number("expired_keys") + now.number("evicted_keys");
        boolean removed = primary.removes() || primary.number("evicted_keys") > 0 || (!snapshot && now.removes());
        return when(
                accounted < primary.keysWithoutTtl() && !removed,
                now.member() + (snapshot ? " loaded " + accounted : " has " + now.keys()) + " keys, where "
                        + primary.member() + " had " + primary.keysWithoutTtl()
                        + " without a TTL, and no client was seen to remove any");
    }

    private static boolean savedAll(Dataset then, Dataset now) {
        return loadedSameFile(then, now) && then.number("rdb_changes_since_last_save") == 0;
    }

    /** Returns whether the RDB file or AOF manifest has the same mtime and inode as recorded. A save or an AOF rewrite would change them. */
    private static boolean loadedSameFile(Dataset then, Dataset now) {
        String file = now.aofEnabled() ? "manifest" : "snapshot";
        return now.text(file).matches("\\d+-\\d+") && now.text(file).equals(then.text(file));
    }

    /** Returns whether Redis started with no data file. aof_base_size stays 0 until Redis loads or rewrites an append-only file. */
    private static boolean foundNoFile(Dataset now) {
        return now.aofEnabled()
                ? now.text("aof_base_size").equals("0") && !now.values().is("aof_rewritten", "true")
                : now.text("snapshot").equals("none") && now.number("rdb_last_load_keys_loaded") == 0;
    }

    private boolean restarted(Dataset now) {
        return own(now).filter(now::sameProcessAs).isEmpty();
    }

    private String counts(Dataset now) {
        return now.keys() + " keys where there were " + primary.keys();
    }

    private Optional<Dataset> own(Dataset now) {
        return recorded.stream()
                .filter(then -> then.member().equals(now.member()))
                .findFirst();
    }

    private static Optional<String> when(boolean lost, String what) {
        return lost ? Optional.of(what) : Optional.empty();
    }
}
