package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Redis that no longer runs as it would start. */
class RedisDriftTest {
    private static final List<String> MEMBERS = List.of("cache-0", "cache-1", "cache-2");
    private static final String FILL =
            "redis-cli eval \"for i = 1, 1000 do redis.call('set', i, string.rep('x', 8000)) end\" 0";

    private final Lab lab = new Lab();

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void whatTheNextStartWouldLoseIsRefusedAndWhatItDropsIsNamed() {
        String manifest =
                Lab.manifest("sentinel").replace("maxmemory 64mb", "maxmemory 6mb\n    maxmemory-policy allkeys-lru");
        lab.with("cache", manifest);
        assertThat(lab.dbops("restart", "cache", "--dry-run").expect(0).all()).doesNotContain("not-replicated");

        everywhere("config set maxmemory 64mb slowlog-max-len 9");
        lab.exec("cache-0", FILL);
        assertThat(lab.dbops("restart", "cache").expect(2).err()).contains("data-loss", "keys would be evicted");
        lab.dbops("reconfigure", "cache", "--set", "maxmemory=64mb").expect(0);
        assertThat(lab.dbops("restart", "cache", "--dry-run").expect(0).all())
                .contains("slowlog-max-len from '9' to '128'");
        assertThat(lab.dbops("reconfigure", "cache", "--set", "maxmemory=2mb")
                        .expect(2)
                        .err())
                .contains("keys would be evicted");
        assertThat(lab.dbops("reconfigure", "cache", "--set", "databases=many")
                        .expect(2)
                        .err())
                .contains("Redis rejected databases");

        everywhere("config set appendonly no");
        lab.exec("cache-0", "redis-cli set later 1");
        assertThat(lab.dbops("stop", "cache").expect(2).err()).contains("data-loss", "would start with appendonly yes");
        lab.dbops("reconfigure", "cache", "--set", "appendonly=yes", "--policy", "parallel")
                .expect(2);

        lab.dbops("reconfigure", "cache", "--set", "appendonly=yes").expect(0);
        lab.dbops("stop", "cache").expect(0);
        lab.dbops("start", "cache").expect(0);
        assertThat(lab.exec(lab.primary("cache"), "redis-cli dbsize").strip()).isEqualTo("1001");
    }

    @Test
    void aLoneServerIsJudgedByTheStoredFileAndALossThatNobodyForesawFailsTheRestart() {
        String manifest = """
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: lone}
                data: {redis.conf: "dir /data\\nappendonly no\\n"}
                ---
                apiVersion: apps/v1
                kind: StatefulSet
                metadata: {name: lone}
                spec:
                  selector: {matchLabels: {app: lone}}
                  template:
                    metadata: {labels: {app: lone}}
                    spec:
                      containers:
                        - name: redis
                          image: lab.local/databases:1
                          command: [sh, -c, '[ ! -e /data/wipe ] || rm /data/*; exec redis-server /settings/redis.conf']
                          readinessProbe: {exec: {command: [redis-cli, ping]}, periodSeconds: 1}
                          volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}]
                      volumes: [{name: settings, configMap: {name: lone}}]
                  volumeClaimTemplates:
                    - metadata: {name: data}
                      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """;
        lab.with("lone", manifest);
        lab.exec("lone-0", FILL + " && redis-cli del 1");
        lab.dbops("restart", "lone").expect(0);

        lab.apply(manifest.replace("appendonly no", "appendonly yes"));
        assertThat(lab.dbops("restart", "lone").expect(2).err())
                .contains("data-loss", "would start with appendonly yes");

        lab.apply(manifest);
        lab.exec("lone-0", "touch /data/wipe");
        assertThat(lab.dbops("restart", "lone").expect(1).all()).contains("lone-0 started empty");
    }

    @Test
    void withTwoOfThreeSentinelsGoneThereIsNoQuorum() {
        lab.with("cache", Lab.manifest("sentinel"));

        lab.kubectl("scale", "statefulset", "cache", "--replicas", "1");

        Shell.eventually(() ->
                assertThat(lab.describe("cache").components().get(0).problem()).contains("no quorum"));
    }

    private void everywhere(String command) {
        MEMBERS.forEach(pod -> assertThat(lab.exec(pod, "redis-cli " + command)).contains("OK"));
    }
}
