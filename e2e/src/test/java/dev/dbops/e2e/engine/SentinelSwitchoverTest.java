package dev.dbops.e2e.engine;

import static dev.dbops.e2e.engine.Resp.redis;
import static dev.dbops.e2e.engine.Resp.sentinel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SentinelSwitchoverTest {
    private static final List<String> MEMBERS = List.of("cache-0", "cache-1", "cache-2");
    private static Lab lab;

    private String primary;
    private String candidate;

    @BeforeAll
    static void create() {
        lab = new Lab();
        lab.apply(Lab.manifest("sentinel"));
    }

    @AfterAll
    static void delete() {
        lab.close();
    }

    @BeforeEach
    void chooseCandidate() {
        lab.use(LabWorker.shared());
        lab.awaitHealthy("cache");
        primary = lab.primary("cache");
        candidate = MEMBERS.get((MEMBERS.indexOf(primary) + 2) % 3);
    }

    @Test
    @Tag("core")
    void aClientThatKeepsWritingLosesNothing() {
        redis(lab, candidate, "CONFIG SET replica-priority 150");

        lab.ledger.losesNothing("cache", 2, lab.command("switchover", "cache", "--candidate", candidate));

        assertThat(MEMBERS)
                .allSatisfy(member -> assertThat(sentinel(lab, member, "SENTINEL GET-MASTER-ADDR-BY-NAME cache"))
                        .startsWith(candidate + "."));
        assertThat(redis(lab, primary, "ROLE"))
                .startsWith("slave " + candidate + ".")
                .contains(" connected");
        assertThat(redis(lab, candidate, "CONFIG GET replica-priority")).endsWith(" 150");
        assertThat(lab.kubectl("get", "pods", "-o", "yaml")).doesNotContain("dbops.dev/");
        redis(lab, candidate, "CONFIG SET replica-priority 100");
    }

    /** Sentinel takes 8 to 12 s to demote an old primary that was left standing, and only then does a loss show. */
    @Test
    void tenInARowLoseNothing() {
        for (int round = 0; round < 10; round++) {
            String before = lab.primary("cache");
            lab.ledger.losesNothing("cache", 13, lab.command("switchover", "cache"));
            assertThat(lab.primary("cache")).isNotEqualTo(before);
        }
    }

    @Test
    void theWorkerDiesJustAfterTheFailoverWasAskedFor() {
        try (LabWorker worker = new LabWorker(Map.of());
                Resp events = Resp.toSentinel(lab, primary)) {
            lab.use(worker);
            lab.awaitHealthy("cache"); // a worker's first answer is slow
            long epoch = epoch();
            events.call("SUBSCRIBE +try-failover");
            CompletableFuture<JsonNode> ledger = CompletableFuture.supplyAsync(() ->
                    lab.ledger.losesNothing("cache", 13, lab.command("switchover", "cache", "--candidate", candidate)));

            assertThat(events.next()).contains("+try-failover");
            worker.kill();

            // The first write that the old primary lets through must find it a replica already.
            assertThatThrownBy(() -> redis(lab, primary, "SET stray 1"))
                    .hasMessageFindingMatch("READONLY|connection closed|Connection reset");
            assertThat(redis(lab, primary, "ROLE")).startsWith("slave " + candidate + ".");
            worker.start();
            ledger.join();
            assertThat(lab.primary("cache")).isEqualTo(candidate);
            assertThat(epoch()).as("failovers").isEqualTo(epoch + 1);
            assertThat(redis(lab, candidate, "CONFIG GET replica-priority")).endsWith(" 100");
        }
    }

    @Test
    void theCandidatesReplicationBreaksAsWritesAreHeld() {
        long epoch = epoch();
        redis(lab, primary, "CONFIG RESETSTAT");
        try (Resp replica = Resp.toRedis(lab, candidate)) {
            CompletableFuture<Shell.Result> switchover =
                    CompletableFuture.supplyAsync(() -> lab.dbops("switchover", "cache", "--candidate", candidate));
            // Its priority changes after the last check of its health, and just before the hold.
            while (!switchover.isDone()
                    && !replica.call("CONFIG GET replica-priority").endsWith(" 1")) {
                Shell.pause(Duration.ofMillis(5));
            }
            replica.call("CONFIG SET masterauth wrong");
            replica.call("CLIENT KILL TYPE master");

            assertThat(switchover.join().expect(1).all())
                    .contains("the candidate's replication did not deliver the last writes");
            assertThat(redis(lab, primary, "INFO commandstats"))
                    .contains("cmdstat_client|pause:calls=1,", "cmdstat_client|unpause:calls=1,");
            assertThat(redis(lab, primary, "SET resumed 1")).isEqualTo("OK");
            assertThat(epoch()).as("failovers").isEqualTo(epoch);
            assertThat(replica.call("CONFIG GET replica-priority")).endsWith(" 100");
        } finally {
            redis(lab, candidate, "CONFIG SET masterauth \"\"");
        }
    }

    @Test
    void aReplicaWithPriorityZeroIsRefused() {
        redis(lab, candidate, "CONFIG SET replica-priority 0");
        try {
            assertThat(lab.dbops("switchover", "cache", "--candidate", candidate)
                            .expect(2)
                            .all())
                    .contains(candidate + " has replica-priority 0");
        } finally {
            redis(lab, candidate, "CONFIG SET replica-priority 100");
        }
    }

    private long epoch() {
        return Long.parseLong(
                sentinel(lab, primary, "SENTINEL MASTER cache").replaceAll(".* config-epoch (\\d+) .*", "$1"));
    }
}
