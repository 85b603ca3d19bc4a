package dev.dbops.e2e.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.AuditLog;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.PostgresWitness;
import dev.dbops.e2e.conformance.Witness.Standing;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** CloudNativePG without its operator: {@link StandIn} plays that, behind definitions of our own that check nothing. */
@Tag("core")
class CloudNativePgStandInTest {
    private static final String OURS = "dbops.dev/stand-in=cloudnativepg";
    private static final String DEFINITION = """
            ---
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: %2$s.postgresql.cnpg.io, labels: {dbops.dev/stand-in: cloudnativepg}}
            spec:
              group: postgresql.cnpg.io
              scope: Namespaced
              names: {kind: %1$s, plural: %2$s}
              versions:
                - name: v1
                  served: true
                  storage: true
                  subresources: {status: {}}
                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """;

    @Test
    void aSwitchoverARestartAStopAndAStartLoseNothing() {
        assumeTrue(
                !Shell.run("kubectl", "get", "crd", "-o", "name", "-l", OURS.replace("=", "!="))
                        .expect(0)
                        .out()
                        .contains("postgresql.cnpg.io"),
                "skipped: CloudNativePG is installed, and its CRDs would be replaced");
        try (Lab lab = new Lab()) {
            lab.apply(DEFINITION.formatted("Cluster", "clusters") + DEFINITION.formatted("Pooler", "poolers"));
            lab.kubectl("wait", "--for=condition=Established", "--timeout=2m", "crd", "-l", OURS);
            try (StandIn operator = new StandIn(lab)) {
                lab.awaitHealthy("pg");
                lab.ledger.addFlags("--host", "pg-rw");

                JsonNode cost = lab.ledger.whileWriting("pg", 1, () -> {
                    switchOver(lab, operator);
                    restart(lab, operator);
                    stopAndStart(lab, operator);
                });

                assertThat(cost.path("lost").asInt(-1))
                        .as("acknowledged writes lost")
                        .isZero();
            }
        } finally {
            Shell.run("kubectl", "delete", "crd", "-l", OURS);
        }
    }

    private static void switchOver(Lab lab, StandIn operator) {
        Map<String, String> before = lab.uids("pg");

        assertThat(succeed(lab, "switchover")).containsExactly("patch clusters/status pg");

        assertWhole(lab, operator, "pg-2", "pg-1");
        assertThat(lab.uids("pg")).isEqualTo(before);
    }

    private static void restart(Lab lab, StandIn operator) {
        assertThat(succeed(lab, "restart"))
                .containsExactly("create pods/eviction pg-1", "patch clusters/status pg", "create pods/eviction pg-2");

        assertWhole(lab, operator, "pg-1", "pg-2");
    }

    private static void stopAndStart(Lab lab, StandIn operator) {
        assertThat(succeed(lab, "stop")).containsOnly("patch clusters pg");
        assertThat(lab.uids("pg")).isEmpty();

        assertThat(succeed(lab, "start")).containsOnly("patch clusters pg");
        assertWhole(lab, operator, "pg-1", "pg-2");
        assertThat(lab.kubectl("get", RealOperator.CLUSTER, "-o", "jsonpath={.metadata.annotations}"))
                .doesNotContain("dbops.dev");
    }

    /** Returns its writes. */
    private static List<String> succeed(Lab lab, String verb) {
        AuditLog audit = lab.audit.fromNow();
        lab.inProcess(List.of(verb, "pg", "-n", lab.namespace)).expect(0);
        return audit.writes();
    }

    private static void assertWhole(Lab lab, StandIn operator, String primary, String replica) {
        PostgresWitness witness = new PostgresWitness("psql -h /tmp -U postgres");
        assertThat(lab.kubectl("get", "pods", "-l", "cnpg.io/instanceRole=primary", "-o", "name"))
                .isEqualTo("pod/" + primary);
        assertThat(witness.standing(operator.member(primary))).isEqualTo(Standing.PRIMARY);
        assertThat(witness.standing(operator.member(replica))).isEqualTo(Standing.FOLLOWING);
    }
}
