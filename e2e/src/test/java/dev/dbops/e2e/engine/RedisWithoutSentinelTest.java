package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Redis primary and its replica in two StatefulSets, which share a configuration file. */
class RedisWithoutSentinelTest {
    private final Lab lab = new Lab().with("cache", Lab.manifest("redis"));

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    private List<String> setting(String name) {
        return Stream.of("cache-0", "replicas-0")
                .map(pod -> lab.exec(pod, "redis-cli config get " + name + " | tail -n 1"))
                .toList();
    }

    @Test
    @Tag("core")
    void theReplicaRestartsFirstAndBothTakeASettingAndItsUndo() {
        lab.ledger.addFlags("--fixed", "--host", "cache-0.cache-members");

        lab.ledger.losesNothing("cache", "restart", "cache");
        assertThat(lab.audit.writes())
                .containsExactly("create pods/eviction replicas-0", "create pods/eviction cache-0");

        String id = lab.dbops("reconfigure", "cache", "--set", "maxmemory=100000000", "-o", "json")
                .expect(0)
                .json()
                .path("id")
                .asText();
        assertThat(setting("maxmemory")).containsOnly("100000000");
        lab.byId("undo", id).expect(0);
        assertThat(setting("maxmemory")).containsOnly("0");
    }

    @Test
    void theReplicasAreScaledAndRebuiltAndThePrimaryIsNot() {
        lab.dbops("scale", "cache", "--component", "replica", "--replicas", "2").expect(0);
        lab.dbops("rebuild", "cache", "--member", "replicas-1").expect(0);

        assertThat(lab.exec("replicas-1", "redis-cli role")).contains("cache-0.cache-members");
        assertThat(lab.dbops("scale", "cache", "--component", "master", "--replicas", "2")
                        .expect(2)
                        .err())
                .contains("second, empty primary");
        assertThat(lab.dbops("upgrade", "cache", "--component", "master", "--image", "lab.local/databases:2")
                        .expect(2)
                        .err())
                .contains("must be upgraded before their primary");
    }

    @Test
    void stoppingTheReplicasThatWritesNeedOrTurningOffPersistenceIsRefused() {
        assertThat(lab.dbops("reconfigure", "cache", "--set", "appendonly=no", "--set", "save=")
                        .expect(2)
                        .err())
                .contains("data-loss", "no longer save");

        lab.dbops("stop", "cache", "--component", "replica", "--dry-run").expect(0);
        lab.exec("cache-0", "redis-cli config set min-replicas-to-write 1");
        assertThat(lab.dbops("stop", "cache", "--component", "replica")
                        .expect(2)
                        .err())
                .contains("blocks-writes", "min-replicas-to-write");
        lab.dbops("stop", "cache", "--dry-run").expect(0);
    }

    @Test
    void aShellThatKeepsSigtermFromRedisIsFoundInASharedProcessNamespace() {
        lab.with("kv", """
                apiVersion: apps/v1
                kind: StatefulSet
                metadata: {name: kv}
                spec:
                  selector: {matchLabels: {app: kv}}
                  template:
                    metadata: {labels: {app: kv}}
                    spec:
                      shareProcessNamespace: true
                      containers:
                        - name: redis
                          image: lab.local/databases:1
                          command: [sh, -c, redis-server --dir /data --save 900 1 | cat]
                          readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 1}
                          volumeMounts: [{name: data, mountPath: /data}]
                  volumeClaimTemplates:
                    - metadata: {name: data}
                      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);

        assertThat(lab.dbops("restart", "kv").expect(2).err()).contains("data-loss", "does not forward SIGTERM");
    }

    @Test
    void aHookThatSkipsTheLastSnapshotIsRefusedAndReplicasInADeploymentNeedNoVolume() {
        String deployment = """
                ---
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: %1$s, labels: {app.kubernetes.io/instance: kv}}
                spec:
                  strategy: {type: Recreate}
                  selector: {matchLabels: {app: %1$s}}
                  template:
                    metadata: {labels: {app: %1$s, app.kubernetes.io/instance: kv}}
                    spec:
                      containers:
                        - name: redis
                          image: lab.local/databases:1
                          command: [redis-server, --dir, /data, --protected-mode, "no", %2$s]
                          lifecycle: {preStop: {exec: {command: [redis-cli, shutdown, nosave]}}}
                          readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 1}
                          volumeMounts: [{name: data, mountPath: /data}]
                      volumes: [{name: data, %3$s}]
                """;
        lab.with(
                "kv",
                """
                {apiVersion: v1, kind: Service, metadata: {name: lead}, spec: {selector: {app: lead}, ports: [{port: 6379}]}}
                ---
                {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: lead}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
                """
                        + deployment.formatted("lead", "--save, '900 1'", "persistentVolumeClaim: {claimName: lead}")
                        + deployment.formatted("follow", "--replicaof, lead, '6379'", "emptyDir: {}"));

        lab.dbops("restart", "kv", "--component", "follow").expect(0);
        assertThat(lab.dbops("restart", "kv").expect(2).err()).contains("data-loss", "preStop hook");
    }

    @Test
    void aPrimaryThatWouldStartEmptyOrRolesSwappedByHandAreRefused() {
        lab.exec("cache-0", "redis-cli config set appendonly no; redis-cli config set save ''");
        assertThat(lab.dbops("restart", "cache").expect(2).err()).contains("data-loss");

        lab.exec("cache-0", "redis-cli config set appendonly yes");
        lab.exec("replicas-0", "redis-cli replicaof no one");
        assertThat(lab.dbops("describe", "cache").out()).contains("second primary");
        assertThat(lab.dbops("restart", "cache").expect(2).err()).contains("data-loss");
    }
}
