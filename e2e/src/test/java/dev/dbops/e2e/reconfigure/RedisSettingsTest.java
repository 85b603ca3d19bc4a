package dev.dbops.e2e.reconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RedisSettingsTest {
    private static final String LIMITS = """
                # Clients that fall behind
                client-output-buffer-limit normal 0 0 0
                client-output-buffer-limit replica 256mb 64mb 60
                client-output-buffer-limit pubsub 32mb 8mb 60
                maxmemory 64mb
            """;
    private static Lab lab;

    @BeforeAll
    static void createCluster() {
        lab = new Lab();
        lab.with("cache", Lab.manifest("sentinel").replace("    maxmemory 64mb\n", LIMITS));
    }

    @AfterAll
    static void deleteCluster() {
        lab.close();
    }

    private static List<String> get(String name) {
        return List.of("cache-0", "cache-1", "cache-2").stream()
                .map(pod -> lab.exec(pod, "redis-cli config get " + name + " | tail -1"))
                .toList();
    }

    private static String file() {
        return Lab.API
                .configMaps()
                .inNamespace(lab.namespace)
                .withName("cache-settings")
                .get()
                .getData()
                .get("redis.conf");
    }

    @Test
    void oneOfThreeBufferLimitsAndMaxmemoryChangeLiveAndSurviveARestart() {
        String before = file();
        Map<String, String> pods = lab.uids("cache");
        lab.ledger.losesNothing(
                "cache",
                "reconfigure",
                "cache",
                "--set",
                "maxmemory=2gb",
                "--set",
                "client-output-buffer-limit=pubsub 64mb 16mb 90");
        assertThat(file())
                .isEqualTo(before.replace("maxmemory 64mb", "maxmemory 2gb").replace("32mb 8mb 60", "64mb 16mb 90"));
        assertThat(lab.dbops("reconfigure", "cache", "--set", "maxmemory=2147483648")
                        .expect(0)
                        .all())
                .contains("already in effect");
        assertThat(lab.uids("cache")).isEqualTo(pods);

        lab.ledger.losesNothing("cache", "reconfigure", "cache", "--set", "databases=20");
        assertThat(lab.uids("cache").values()).doesNotContainAnyElementsOf(pods.values());
        assertThat(get("databases")).containsOnly("20");
        assertThat(get("maxmemory")).containsOnly("2147483648");
        assertThat(get("client-output-buffer-limit"))
                .allMatch(limits -> limits.endsWith("pubsub 67108864 16777216 90"));
    }

    @Test
    void aValueThatRedisRejectsLiveTakesTheOtherKeysBackWithIt() {
        String before = file();
        assertThat(lab.dbops("reconfigure", "cache", "--set", "timeout=300", "--set", "maxclients=2000000")
                        .expect(1)
                        .all())
                .contains("Redis rejected maxclients");
        assertThat(file()).isEqualTo(before);
        assertThat(get("timeout")).containsOnly("0");
    }

    @Test
    void whatWouldBreakReplicationOrFailoverIsRefused() {
        assertThat(lab.dbops("reconfigure", "cache", "--set", "replica-priority=0")
                        .expect(2)
                        .all())
                .contains("never fail over");
        assertThat(lab.dbops("reconfigure", "cache", "--set", "masteruser=nobody")
                        .expect(2)
                        .all())
                .contains("lose contact");
        assertThat(lab.dbops("reconfigure", "cache", "--set", "rename-command REPLICAOF=")
                        .expect(2)
                        .all())
                .contains("would take away a command");
    }

    @Test
    void badNamesAndValuesAreRefusedInRedissWords() {
        assertThat(lab.dbops("reconfigure", "cache", "--set", "maxmemroy=1gb")
                        .expect(2)
                        .all())
                .contains("did you mean maxmemory");
        assertThat(lab.dbops("reconfigure", "cache", "--set", "maxmemory=lots")
                        .expect(2)
                        .all())
                .contains("must be a memory value");
        assertThat(lab.dbops("reconfigure", "cache", "--set", "replica-announce-ip=a")
                        .expect(2)
                        .all())
                .contains("pod template");
    }
}
