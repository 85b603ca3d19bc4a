package dev.dbops.e2e.engine;

import static dev.dbops.e2e.engine.Resp.redis;
import static dev.dbops.e2e.engine.Resp.sentinel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SentinelOperationsTest {
    private static final List<String> MEMBERS = List.of("cache-0", "cache-1", "cache-2");
    private static Lab lab;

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
    void awaitHealthy() {
        lab.awaitHealthy("cache");
    }

    @Test
    void aRestartCostsOneFailover() {
        Map<String, String> before = lab.uids("cache");
        String primary = lab.primary("cache");

        lab.ledger.losesNothing("cache", "restart", "cache");

        assertThat(lab.uids("cache").values()).doesNotContainAnyElementsOf(before.values());
        assertThat(lab.primary("cache")).isNotEqualTo(primary);
        // Each Sentinel logs each failover that it lives through, and two of them have lived through this one.
        assertThat(lab.kubectl("logs", "-l", "app.kubernetes.io/instance=cache", "-c", "sentinel", "--tail=-1")
                        .lines())
                .filteredOn(line -> line.contains("+switch-master"))
                .hasSize(2)
                .allMatch(line -> line.contains("+switch-master cache " + primary + "."));
    }

    @Test
    void aReadyReplicaIsStillInItsFirstSync() {
        String primary = lab.primary("cache");
        String first = primary.equals("cache-2") ? "cache-1" : "cache-2";
        redis(lab, primary, "EVAL \"for i = 1, 5000 do redis.call('SADD', 'kept', i) end\" 0");
        redis(lab, primary, "CONFIG SET repl-diskless-sync-delay 3600");
        Map<String, String> before = lab.uids("cache");

        String id = lab.detach("restart", "cache");
        Shell.eventually(() -> {
            assertThat(lab.pods("cache")).hasSize(3).allMatch(Pods::ready);
            assertThat(lab.uids("cache").get(first)).isNotEqualTo(before.get(first));
        });
        Shell.pause(Duration.ofSeconds(10));

        assertThat(redis(lab, first, "INFO replication")).contains("master_link_status:down");
        assertThat(lab.dbops("describe", "cache").all()).contains("first sync");
        assertThat(lab.audit.writes())
                .filteredOn(write -> write.contains("eviction"))
                .last()
                .asString()
                .endsWith(first);
        assertThat(lab.primary("cache")).isEqualTo(primary);
        redis(lab, primary, "CONFIG SET repl-diskless-sync-delay 0");
        lab.byId("watch", id).expect(0);
        assertThat(MEMBERS)
                .allSatisfy(
                        member -> assertThat(redis(lab, member, "SCARD kept")).isEqualTo("5000"));
    }

    @Test
    void sentinelsForgetAMemberThatWasScaledIn() {
        lab.ledger.losesNothing("cache", "scale", "cache", "--replicas", "4");
        assertThat(sentinel(lab, "cache-0", "SENTINEL MASTER cache")).contains("num-other-sentinels 3");
        lab.dbops("switchover", "cache", "--candidate", "cache-3").expect(0);

        lab.ledger.losesNothing("cache", "scale", "cache", "--replicas", "3");

        assertThat(MEMBERS).allSatisfy(member -> {
            assertThat(sentinel(lab, member, "SENTINEL MASTER cache")).contains("num-other-sentinels 2");
            assertThat(sentinel(lab, member, "SENTINEL REPLICAS cache")).doesNotContain("cache-3");
        });
    }

    @Test
    void whatWouldBreakTheSentinelsQuorumIsRefused() {
        assertThat(lab.dbops("scale", "cache", "--replicas", "1").expect(2).all())
                .contains("quorum for cache is 2");
        sentinel(lab, "cache-0", "SENTINEL SET cache quorum 3");
        try {
            assertThat(lab.dbops("restart", "cache").expect(2).all()).contains("quorum for cache is 3");
        } finally {
            sentinel(lab, "cache-0", "SENTINEL SET cache quorum 2");
        }
    }

    @Test
    void aStopWithoutPersistenceIsRefused() {
        String primary = lab.primary("cache");
        redis(lab, primary, "CONFIG SET appendonly no save \"\"");
        try {
            assertThat(lab.dbops("stop", "cache").expect(2).all())
                    .contains("data-loss: " + primary + " runs with appendonly no");
        } finally {
            redis(lab, primary, "CONFIG SET appendonly yes");
        }
    }
}
