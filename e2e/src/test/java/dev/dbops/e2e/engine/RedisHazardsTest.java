package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Redis as other people deploy it. */
class RedisHazardsTest {
    private final Lab lab = new Lab();

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    @Tag("core")
    void aBusyPrimaryThatIsNotReadyIsLeftAlone() {
        lab.with(
                "cache",
                Lab.manifest("sentinel")
                        .replace("appendonly yes", "appendonly no\n    busy-reply-threshold 100")
                        .replace("cache 5000", "cache 600000")
                        .replace(
                                "[redis-cli, ping]}, periodSeconds: 2",
                                "[sh, -c, 'redis-cli ping | grep -x PONG']}, periodSeconds: 1"));
        Resp.redis(lab, "cache-0", "eval \"for i = 1, 1000 do redis.call('set', i, i) end return 1\" 0");
        lab.exec("cache-0", "nohup redis-cli eval 'while true do end' 0 >/dev/null 2>&1 &");
        Shell.eventually(() -> assertThat(lab.pods("cache")).anyMatch(pod -> !Pods.ready(pod)));

        assertThat(lab.dbops("restart", "cache").expect(2).err()).contains("data-loss", "cache-0 does not answer");
        assertThat(lab.dbops("restart", "cache", "--accept", "data-loss", "--member-timeout", "5s")
                        .expect(1)
                        .err())
                .contains("dbops.dev/hung=true");
        lab.kubectl("annotate", "pod", "cache-0", "dbops.dev/hung=true");
        assertThat(lab.dbops("restart", "cache").expect(2).err()).contains("data-loss");
        assertThat(lab.audit.writes()).isEmpty();

        Resp.redis(lab, "cache-0", "script kill");
        lab.awaitHealthy("cache");
        assertThat(Resp.redis(lab, "cache-0", "dbsize")).isEqualTo("1000");
    }

    @Test
    void aFrozenReplicaIsRestartedOnAPersonsWordAndSnapshotsSurviveAStop() {
        lab.with(
                "cache",
                Lab.manifest("sentinel")
                        .replace("appendonly yes", "appendonly no")
                        .replace(
                                "      containers:",
                                "      shareProcessNamespace: true\n      terminationGracePeriodSeconds: 10\n      containers:"));
        lab.exec("cache-1", "pkill -STOP -x redis-server");
        lab.kubectl("annotate", "pod", "cache-1", "dbops.dev/hung=true");

        lab.ledger.losesNothing("cache", "restart", "cache");
        lab.ledger.losesNothing(
                "cache",
                1,
                List.of("sh", "-c", "\"$0\" stop cache -n $1 && \"$0\" start cache -n $1", Lab.DBOPS, lab.namespace));
    }

    @Test
    void whatStopsWritesAndWhatOnlyThePrimaryHasAreNamed() {
        lab.with(
                "cache",
                Lab.manifest("sentinel").replace("appendonly yes", "appendonly yes\n    min-replicas-to-write 2"));
        assertThat(lab.describe("cache").components().get(0).hazards()).isEmpty();
        assertThat(lab.dbops("scale", "cache", "--replicas", "2").expect(2).err())
                .contains("blocks-writes", "min-replicas-to-write 2");

        Resp.redis(lab, "cache-0", "acl setuser reports on nopass");
        assertThat(lab.dbops("switchover", "cache", "--dry-run").expect(2).err())
                .contains("not-replicated", "reports");

        Resp.redis(lab, "cache-0", "config set maxmemory 1");
        assertThat(lab.dbops("describe", "cache").out())
                .contains("OOM command not allowed")
                .doesNotContain("healthy");
        lab.dbops("reconfigure", "cache", "--set", "maxmemory=128mb").expect(0);
        assertThat(Resp.redis(lab, "cache-0", "dbsize"))
                .as("the probe writes nothing")
                .isEqualTo("0");
    }
}
