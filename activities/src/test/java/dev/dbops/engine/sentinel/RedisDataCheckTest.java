package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.spi.DataCheck;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedisDataCheckTest {
    private static final String RUNNING =
            "run_id:1 role:master master_replid:a master_replid2:0 master_repl_offset:9000 total_net_repl_input_bytes:0"
                    + " used_memory:1000 maxmemory:0 maxmemory_policy:allkeys-lru db0:keys=1000,expires=0"
                    + " aof_enabled:1 aof_current_size:5000 aof_base_size:89 aof_last_rewrite_time_sec:-1"
                    + " rdb_changes_since_last_save:7 rdb_last_load_keys_loaded:0 manifest:10-1 snapshot:10-2";
    private static final String REPLICA = "run_id:2 role:slave master_link_status:up total_net_repl_input_bytes:9";
    private static final String PROMOTED =
            "run_id:2 master_replid:b master_replid2:a second_repl_offset:9001 total_net_repl_input_bytes:9";
    private static final String RESTARTED = "run_id:9 master_replid:z master_repl_offset:0";
    private static final String SNAPSHOTS = "aof_enabled:0";
    private static final String DELETES = "cmdstat_del:calls=3,usec=1";
    private static final String EMPTY = "db0:keys=0,expires=0";

    private List<Dataset> recorded = List.of(member("r-0"), member("r-1", REPLICA));

    @Test
    void aPrimaryThatContinuesTheHistoryHasEverythingWhateverClientsRemoved() {
        assertIntact(member("r-0", EMPTY));
        assertIntact(member("r-1", PROMOTED, EMPTY));
    }

    @Test
    void aLonePrimaryGetsANewHistoryWithItsFirstReplica() {
        assertIntact(member("r-0", "master_replid:b", EMPTY));
    }

    @Test
    void aReplicaThatWasPromotedShortOfTheRecordedOffsetHasRolledBack() {
        assertThat(missing(member("r-1", PROMOTED, "second_repl_offset:8001"))).contains("r-1", "last 1000 bytes");
    }

    @Test
    void theWholeAppendOnlyFileCountsEvenIfClientsFlushedAsItStopped() {
        assertIntact(member("r-0", RESTARTED, EMPTY, "aof_current_size:5020"));
    }

    @Test
    void aShorterAppendOnlyFileHasRolledBackThoughNoKeyIsGone() {
        assertThat(missing(member("r-0", RESTARTED, "aof_current_size:4000"))).contains("rolled back");
    }

    @Test
    void anAppendOnlyFileThatWasNoLongerWrittenHasRolledBack() {
        recorded = List.of(member("r-0", SNAPSHOTS, DELETES));

        assertThat(missing(member("r-0", RESTARTED))).contains("append-only file that lacks the latest writes");
    }

    @Test
    void anEmptyStartIsSeenBehindNewWritesAndDeletes() {
        recorded = List.of(member("r-0", SNAPSHOTS, DELETES, "manifest:none"));

        assertThat(missing(member("r-0", RESTARTED, DELETES, "aof_base_size:0 db0:keys=5000,expires=0")))
                .contains("r-0 started empty");
        assertThat(missing(member("r-0", RESTARTED, SNAPSHOTS, "snapshot:none")))
                .contains("r-0 started empty");
    }

    @Test
    void aSnapshotTakenAtShutdownMayHaveFewerKeysWhereClientsDelete() {
        String loaded = "snapshot:20-3 rdb_last_load_keys_loaded:400";
        recorded = List.of(member("r-0", SNAPSHOTS, DELETES));
        assertIntact(member("r-0", RESTARTED, SNAPSHOTS, loaded));

        recorded = List.of(member("r-0", SNAPSHOTS));
        assertThat(missing(member("r-0", RESTARTED, SNAPSHOTS, loaded, DELETES)))
                .contains("loaded 400 keys", "had 1000");
    }

    @Test
    void keysThatExpiredMeanwhileAreNoLoss() {
        recorded = List.of(member("r-0", SNAPSHOTS, "db0:keys=1000,expires=990"));

        assertIntact(member("r-0", RESTARTED, SNAPSHOTS, "snapshot:20-3 rdb_last_load_keys_loaded:10"));
    }

    @Test
    void theSameSnapshotIsEnoughOnlyIfNothingHadChanged() {
        String behind = "master_replid2:a second_repl_offset:8001";
        recorded = List.of(member("r-0", SNAPSHOTS, DELETES));
        assertThat(missing(member("r-0", RESTARTED, SNAPSHOTS))).contains("a snapshot that lacks");
        assertThat(missing(member("r-0", RESTARTED, SNAPSHOTS, behind))).contains("rolled back");

        recorded = List.of(member("r-0", SNAPSHOTS, "rdb_changes_since_last_save:0"));
        assertIntact(member("r-0", RESTARTED, SNAPSHOTS));
        assertIntact(member("r-0", RESTARTED, SNAPSHOTS, behind));
    }

    @Test
    void aReplicaMayLeadAfterAStartOnlyIfItWasFollowing() {
        assertIntact(member("r-1", RESTARTED));

        recorded = List.of(member("r-0"), member("r-1", REPLICA, "master_link_status:down"));
        assertThat(missing(member("r-1", RESTARTED))).contains("was not replicating from r-0");
    }

    @Test
    void aMemberThatCopiedAnEmptyPrimaryIsJudgedByItsCounts() {
        assertThat(missing(member("r-1", PROMOTED, "master_replid2:z", EMPTY))).contains("has 0 keys");
        assertIntact(member("r-1", PROMOTED, "master_replid2:z", EMPTY, "cmdstat_flushall:calls=1,usec=1"));
    }

    @Test
    void evictionUnderATighterLimitIsALossThoughItIsReplicated() {
        String evicted = "maxmemory:600 evicted_keys:333";
        recorded = List.of(member("r-0"), member("r-1", REPLICA, "maxmemory:600"));

        assertThat(missing(member("r-1", PROMOTED, evicted))).contains("r-1 has evicted 333 keys");
        assertThat(missing(member("r-0", RESTARTED, evicted))).contains("r-0 has evicted 333 keys");
        assertThat(missing(member("r-0"), member("r-1", REPLICA, "run_id:8", evicted)))
                .contains("r-1 has evicted");
    }

    @Test
    void aFullCacheEvictsAsUsualAndItsOwnerMayShrinkIt() {
        recorded = List.of(member("r-0", "maxmemory:990 evicted_keys:50"));

        assertIntact(member("r-1", PROMOTED, "maxmemory:990 evicted_keys:333"));
        assertIntact(member("r-0", "maxmemory:600 evicted_keys:333"));
    }

    @Test
    void aReplicaLacksKeysOnlyBeyondWhatItsLagExplains() {
        String fewer = "db0:keys=900,expires=0";

        assertThat(missing(member("r-0"), member("r-1", REPLICA, fewer))).contains("only 900 of its 1000");
        assertIntact(member("r-0"), member("r-1", REPLICA, fewer, "master_repl_offset:7000"));
        assertIntact(member("r-0"), member("r-1", REPLICA, EMPTY, "master_repl_offset:9020"));
        assertIntact(member("r-0"), member("r-1", REPLICA, EMPTY, "master_link_status:down"));
    }

    @Test
    void withoutOnePrimaryNothingIsSaid() {
        assertThat(compare(member("r-1", REPLICA))).isInstanceOf(DataCheck.Unknown.class);
        assertThat(compare(member("r-0"), member("r-1", PROMOTED))).isInstanceOf(DataCheck.Unknown.class);
    }

    @Test
    void anAnswerThatIsCutShortOrGivenWhileLoadingIsNone() {
        assertThat(Dataset.parse("r-0", "@info\nrole:master\n")).isEmpty();
        assertThat(Dataset.parse("r-0", "@info\nrole:master\nloading:1\n# Keyspace\n"))
                .isEmpty();
    }

    @Test
    void withNoSentinelEachPrimaryStandsForItselfEvenUnderANewName() {
        List<Dataset> then = List.of(member("r-abc"));
        Dataset emptied = member("r-xyz", RESTARTED, EMPTY, "manifest:20-2 aof_base_size:0");

        assertThat(UnmanagedRedis.compare(then, List.of(emptied), List.of("r-xyz")))
                .isInstanceOf(DataCheck.Missing.class);
        assertThat(UnmanagedRedis.compare(then, List.of(member("r-abc"), emptied), List.of("r-abc", "r-xyz")))
                .isInstanceOf(DataCheck.Intact.class);
        assertThat(UnmanagedRedis.compare(then, List.of(), List.of("r-xyz"))).isInstanceOf(DataCheck.Unknown.class);
    }

    private void assertIntact(Dataset... now) {
        assertThat(compare(now)).isEqualTo(new DataCheck.Intact());
    }

    private String missing(Dataset... now) {
        assertThat(compare(now)).isInstanceOf(DataCheck.Missing.class);
        return ((DataCheck.Missing) compare(now)).what();
    }

    private DataCheck.Comparison compare(Dataset... now) {
        return RedisDataCheck.compare(
                recorded.stream().map(Dataset::position).map(Dataset::of).toList(), List.of(now));
    }

    /** Later fields replace earlier ones. */
    private static Dataset member(String name, String... changes) {
        List<String> fields = List.of((RUNNING + " " + String.join(" ", changes)).split(" "));
        Stream<String> files = fields.stream().filter(field -> field.matches("(manifest|snapshot):.*"));
        return Dataset.parse(
                        name,
                        "@files\n" + String.join("\n", files.toList()) + "\n@info\n# Keyspace\n"
                                + String.join("\r\n", fields))
                .orElseThrow();
    }
}
