package dev.dbops.e2e.kubeblocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** PostgreSQL under the real controller of KubeBlocks 0.7, with a client writing. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealKubeBlocks07Test {
    private static RealKubeBlocks real;
    private static Lab lab;

    @BeforeAll
    static void deploy() throws IOException {
        real = new RealKubeBlocks("0.7");
        lab = real.lab;
        real.start(Map.of("ENABLE_RBAC_MANAGER", "false"), "--storage=false");
        real.apply("patroni-0.7");
        lab.ledger.addFlags("--host", "pg-db-{}.pg-db-headless");
    }

    @BeforeEach
    void awaitHealth() {
        real.awaitRunning("pg");
    }

    @AfterAll
    static void tearDown() {
        if (real != null) {
            real.close();
        }
    }

    @Test
    void aSwitchoverRunsTheDefinitionsJob() {
        String before = lab.primary("pg");

        real.losesNothing("pg", "switchover", () -> real.succeed("switchover pg"));

        assertThat(sql(before, "select pg_is_in_recovery()")).isEqualTo("t");
        assertThat(lab.audit.writes()).anyMatch(write -> write.startsWith("create jobs"));
        assertThat(lab.kubectl("get", "jobs", "-o", "name")).isEmpty();
    }

    @Test
    void eachToolStartsWhatTheOtherStopped() {
        real.losesNothing("pg", "stop and start", () -> {
            String ours = real.succeed("stop pg");
            assertThat(lab.pods("pg")).isEmpty();
            byKubeBlocks("Start");
            real.awaitRunning("pg");
            byKubeBlocks("Stop");
            assertThat(real.dbops(0, "start pg"))
                    .contains("2 of 2 members healthy")
                    .doesNotContain(ours);
        });

        assertThat(real.cluster("pg").at("/metadata/annotations").fieldNames())
                .toIterable()
                .noneMatch(key -> key.contains("snapshot-for-start") || key.contains("dbops.dev"));
    }

    @Test
    void aReconfigureEndsOnlyWhenEveryMemberHasRestartedWithIt() {
        Map<String, String> before = lab.uids("pg");

        real.losesNothing("pg", "reconfigure", () -> real.succeed("reconfigure pg --set temp_file_limit=102400"));

        assertThat(lab.uids("pg").values()).hasSize(2).doesNotContainAnyElementsOf(before.values());
        assertThat(before.keySet())
                .allSatisfy(pod -> assertThat(sql(pod, "show temp_file_limit")).isEqualTo("100MB"));
    }

    /** First, since the hardest rollback is to a template that has never had a restart hash. */
    @Test
    @Order(1)
    void aValueThatTheSchemaOrPostgresRejectsNeverReachesThePrimary() {
        String primary = lab.primary("pg");
        String life = lab.uids("pg").get(primary);

        real.losesNothing("pg", "failed reconfigures", () -> {
            assertThat(real.dbops(1, "reconfigure pg --set temp_file_limit=-5")).contains("out of bound");
            assertThat(real.dbops(1, "reconfigure pg --set shared_buffers=nonsense --member-timeout 1m"))
                    .contains("after 1m", "is not Ready");
        });

        assertThat(lab.uids("pg")).hasSize(2).containsEntry(primary, life);
        assertThat(lab.uids("pg").keySet())
                .allSatisfy(pod -> assertThat(sql(pod, "show shared_buffers")).isEqualTo("32MB"));
    }

    @Test
    void aRestartPassesTheBudgetThatStatesNoLimit() {
        Map<String, String> before = lab.uids("pg");
        String primary = lab.primary("pg");

        real.losesNothing(
                "pg", "restart", () -> assertThat(real.dbops(0, "restart pg")).contains("pg-db sets no limit"));

        assertThat(lab.uids("pg").values()).hasSize(2).doesNotContainAnyElementsOf(before.values());
        assertThat(lab.primary("pg")).isNotEqualTo(primary);
    }

    @Test
    void aServiceComesAndGoes() {
        String id = real.succeed("expose pg --name vpc --type NodePort");

        assertThat(lab.kubectl("get", "service", "pg-db-vpc", "-o", "jsonpath={.spec.type} {.spec.selector}"))
                .contains("NodePort", "\"kubeblocks.io/role\":\"primary\"");
        real.undo(id);
        assertThat(lab.kubectl("get", "services", "-o", "name")).doesNotContain("pg-db-vpc");
    }

    private static void byKubeBlocks(String type) {
        String name = type.toLowerCase(Locale.ROOT);
        lab.apply(
                "---\n{apiVersion: apps.kubeblocks.io/v1alpha1, kind: OpsRequest, metadata: {name: %s}, spec: {clusterRef: pg, type: %s}}"
                        .formatted(name, type));
        lab.kubectl(
                "wait",
                "--for=jsonpath={.status.phase}=Succeed",
                "opsrequests.apps.kubeblocks.io/" + name,
                "--timeout=4m");
    }

    private static String sql(String pod, String query) {
        return lab.exec(pod, "psql -h /tmp -U postgres -Atc '" + query + "'");
    }
}
