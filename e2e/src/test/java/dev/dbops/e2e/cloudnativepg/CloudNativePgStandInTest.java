package dev.dbops.e2e.cloudnativepg;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.AuditLog;
import dev.dbops.e2e.Crds;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.PostgresWitness;
import dev.dbops.e2e.conformance.Witness.Standing;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** CloudNativePG without its operator: {@link StandIn} plays that, behind definitions of our own that check nothing. */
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
    @Tag("core")
    void aSwitchoverARestartAStopAndAStartLoseNothing() {
        withDefinitions(lab -> {
            try (StandIn operator = new StandIn(lab, Lab.manifest("cloudnativepg-stand-in"))) {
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
        });
    }

    /** The stand-in grows no PVC, as the operator does not while a disk is full. The test plays the storage and the snapshot. */
    @Test
    void aFullDiskIsExpandedAndAColdSnapshotIsDeclaredAndAwaited() {
        withDefinitions(lab -> {
            lab.apply("""
                    {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s},
                     provisioner: lab.local/none, allowVolumeExpansion: true}""".formatted(lab.namespace));
            String manifest = Lab.manifest("cloudnativepg-stand-in")
                    .replace("spec: {accessModes", "spec: {storageClassName: " + lab.namespace + ", accessModes")
                    .replace(
                            "{instances: 2,",
                            "{instances: 2, backup: {target: primary, volumeSnapshot: {online: false}},");
            try (StandIn operator = new StandIn(lab, manifest)) {
                lab.awaitHealthy("pg");
                expand(lab);
                coldSnapshot(lab);
                assertWhole(lab, operator, "pg-2", "pg-1");
            } finally {
                lab.kubectl("delete", "storageclass", lab.namespace);
            }
        });
    }

    private static void expand(Lab lab) {
        patchStatus(lab, RealOperator.CLUSTER, "{'phase': 'Not enough disk space'}");
        String id = lab.detach("expand", "pg", "--size", "2Gi");
        for (String claim : List.of("pvc/pg-1", "pvc/pg-2")) {
            Shell.eventually(() -> assertThat(lab.kubectl("get", claim, "-o", "jsonpath={.spec.resources}"))
                    .contains("2Gi"));
            patchStatus(lab, claim, "{'capacity': {'storage': '2Gi'}}");
        }
        lab.byId("watch", id).expect(0);
        assertThat(lab.kubectl("get", RealOperator.CLUSTER, "-o", "jsonpath={.spec.storage.size}"))
                .isEqualTo("2Gi");
    }

    private static void coldSnapshot(Lab lab) {
        assertThat(lab.dbops("backup", "pg", "--dry-run", "--approval", "primary")
                        .expect(0)
                        .all())
                .contains("outage: a cold snapshot stops pg-1, the primary", "waits for approval before 'back up");
        lab.kubectl("annotate", RealOperator.CLUSTER, "cnpg.io/fencedInstances=[\"pg-1\"]");
        assertThat(lab.dbops("switchover", "pg").expect(2).err()).contains("fenced (the annotation");

        lab.apply("""
                {apiVersion: postgresql.cnpg.io/v1, kind: Backup, metadata: {name: cold},
                 spec: {cluster: {name: pg}, method: volumeSnapshot}}""");
        patchStatus(lab, "backups.postgresql.cnpg.io/cold", "{'phase': 'started', 'instanceID': {'podName': 'pg-1'}}");
        String id = lab.detach("switchover", "pg");
        Shell.eventually(() -> assertThat(lab.status(id).message()).contains("fenced for the cold snapshot"));
        lab.kubectl("annotate", RealOperator.CLUSTER, "cnpg.io/fencedInstances-");
        lab.byId("watch", id).expect(0);
    }

    private static void patchStatus(Lab lab, String object, String status) {
        String patch = "{\"status\": " + status.replace('\'', '"') + "}";
        lab.kubectl("patch", object, "--subresource=status", "--type=merge", "-p", patch);
    }

    private static void withDefinitions(Consumer<Lab> test) {
        assumeTrue(
                !Shell.run("kubectl", "get", "crd", "-o", "name", "-l", OURS.replace("=", "!="))
                        .expect(0)
                        .out()
                        .contains("postgresql.cnpg.io"),
                "skipped: CloudNativePG is installed, and its CRDs would be replaced");
        try (Lab lab = new Lab()) {
            lab.apply(Stream.of("Cluster", "Pooler", "Backup", "ScheduledBackup")
                    .map(kind -> DEFINITION.formatted(kind, kind.toLowerCase(Locale.ROOT) + "s"))
                    .collect(joining()));
            Crds.awaitEstablished("crd", "-l", OURS);
            test.accept(lab);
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
