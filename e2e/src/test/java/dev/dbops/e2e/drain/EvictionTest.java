package dev.dbops.e2e.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Postgres;
import dev.dbops.e2e.Shell;
import dev.dbops.node.EvictionGuard;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Single evictions through the chart's webhook. Each test has a Patroni cluster whose primary, pg-0, cannot be switched over at first. */
class EvictionTest extends WebhookFixture {
    @BeforeEach
    void deploy() {
        lab.apply(Lab.manifest("patroni"));
        lab.kubectl("rollout", "status", "statefulset/pg");
        Shell.eventually(
                () -> assertThat(sql("select state from pg_stat_replication")).isEqualTo("streaming\nstreaming"));
        lab.kubectl("annotate", "statefulset", "pg", "dbops.dev/drain=auto");
        sql("create unlogged table only_here as select 1");
    }

    @AfterEach
    void delete() {
        lab.kubectl("delete", "statefulsets,pdb,pvc", "--all", "--cascade=foreground");
        lab.kubectl("delete", "configmaps", "-l", "app.kubernetes.io/instance=pg");
    }

    @Test
    void theEvictorIsToldWhyTheSwitchoverWasRefusedAndItIsTriedAgain() {
        awaitDelay("pg-0", "only_here");

        sql("drop table only_here");

        Shell.eventually(() -> evict("pg-0").expect(0));
        assertThat(lab.dbops("list").out()).containsPattern("switchover-pg.*Succeed");
    }

    @Test
    void afterTheTimeLimitThePrimaryGoesUnlessABudgetWouldKeepItAnyway() {
        lab.kubectl("create", "pdb", "primary", "--selector", "role=master", "--min-available", "1");
        awaitDelay("pg-0", "only_here");
        passTheTimeLimit();

        awaitDelay("pg-0", "is switching over");
        lab.kubectl("delete", "pdb", "primary");

        evict("pg-0").expect(0);
    }

    @Test
    void aReplicaThatABudgetKeepsDoesNotCountAsEvicted() {
        lab.kubectl("create", "pdb", "replicas", "--selector", "role=replica", "--min-available", "2");

        awaitDelay("pg-1", "PodDisruptionBudget");

        assertThat(evict("pg-0").expect(1).err()).contains("pg-0 is the primary");
    }

    @Test
    void aReplicaThatMissedWritesIsNotPromotedWhileTheEvictedPrimaryIsAway() {
        lab.kubectl("patch", "statefulset", "pg", "-p", """
                {"spec": {"updateStrategy": {"type": "OnDelete", "rollingUpdate": null}, "template": {"spec": {"nodeSelector": {"is": "nowhere"}}}}}""");
        List<String> replicas = List.of("pg-1", "pg-2");
        replicas.forEach(pod -> lab.exec(pod, "pkill -STOP -f '[w]alreceiver'"));
        sql("select pg_terminate_backend(pid) from pg_stat_replication; create table missed ()");
        awaitDelay("pg-0", "is not streaming");
        passTheTimeLimit();

        evict("pg-0").expect(0);

        Supplier<String> logs =
                () -> lab.kubectl("logs", "pg-1", "--tail=40") + lab.kubectl("logs", "pg-2", "--tail=40");
        Shell.eventually(() -> assertThat(logs.get())
                .containsPattern("(?s)exceeds maximum replication lag.*exceeds maximum replication lag|promoted self"));
        assertThat(logs.get()).doesNotContain("promoted self");
    }

    @Test
    void aPrimaryStaysUntilPatroniHasChosenASynchronousStandby() {
        sql("drop table only_here");
        // Patroni chooses only a standby that has flushed all WAL.
        List<String> replicas = List.of("pg-1", "pg-2");
        replicas.forEach(pod -> lab.exec(pod, "pkill -STOP -f '[w]alreceiver'"));
        sql("create table missed ()");
        new Postgres(lab).patchDynamicConfiguration("pg-0", "{\"synchronous_mode\": true}");

        awaitDelay("pg-0", "asynchronous standby");

        replicas.forEach(pod -> lab.exec(pod, "pkill -CONT -f '[w]alreceiver'"));
        Shell.eventually(() -> evict("pg-0").expect(0));
        assertThat(lab.dbops("list").out()).containsPattern("switchover-pg.*Succeed");
    }

    /** Takes over six minutes, since dbops would wait for younger pods anyway. */
    @Test
    void replicasThatHaveJustStoppedStreamingGetAMinuteToRecover() {
        Shell.pause(Duration.ofMinutes(4));
        awaitDelay("pg-0", "only_here"); // their minute must not count from this attempt
        Shell.pause(Duration.ofMinutes(1));
        List.of("pg-1", "pg-2").forEach(pod -> lab.exec(pod, "pkill -STOP -f '[w]alreceiver'"));
        sql("select pg_terminate_backend(pid) from pg_stat_replication");

        awaitDelay("pg-0", "is not streaming");

        Shell.eventually(() -> evict("pg-0").expect(0));
    }

    private void passTheTimeLimit() {
        String lease = lab.kubectl("get", "leases", "-o", "name")
                .lines()
                .filter(name -> name.contains("evictions"))
                .findFirst()
                .orElseThrow();
        String attempts = lab.kubectl("get", lease, "-o", "jsonpath={.metadata.annotations.dbops\\.dev/evictions}");
        String longAgo = "\"first\":\"" + Instant.now().minus(EvictionGuard.LONGEST_DELAY) + "\"";
        lab.kubectl(
                "annotate",
                "--overwrite",
                lease,
                "dbops.dev/evictions=" + attempts.replaceFirst("\"first\":[^,]*", longAgo));
    }

    private String sql(String statement) {
        return lab.exec("pg-0", "psql -h /tmp -U postgres -Atc '" + statement + "'");
    }
}
