package dev.dbops.e2e.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Relay;
import dev.dbops.e2e.Shell;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Several workers on a shared Temporal, with an image built here: upgraded from 0.2.0's chart for one namespace, then to serve all. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ChartTest {
    /** Where pods reach this machine. */
    private static final String HOST = "10.213.0.1";

    private static Lab lab;
    private static Relay temporal;
    private static String home;

    @BeforeAll
    static void install(@TempDir Path old) throws IOException {
        lab = Lab.withOwnTaskQueue();
        home = lab.namespace + "-dbops";
        lab.apply(Lab.manifest("patroni"));
        Shell.run("./build-image", "lab.local/dbops-worker:" + lab.namespace).expect(0);
        temporal = new Relay(InetAddress.getByName(HOST), "127.0.0.1", 7233);
        Shell.run("kubectl", "create", "namespace", home).expect(0);
        Shell.run("kubectl", "label", "namespace", home, "pod-security.kubernetes.io/enforce=restricted")
                .expect(0);
        installRelease(old);
        Shell.run("kubectl", "apply", "--server-side", "--force-conflicts", "-f", "../deploy/chart/crds")
                .expect(0);
        helm("allNamespaces=false", "[\"" + lab.namespace + "\"]");
        lab.awaitHealthy("pg");
    }

    @AfterAll
    static void uninstall() throws IOException {
        Shell.run("helm", "uninstall", "dbops", "-n", home);
        Shell.run("kubectl", "delete", "namespace", home, "--wait=false");
        lab.close();
        if (temporal != null) {
            temporal.close();
        }
    }

    @Test
    @Order(1)
    void doctorFindsNothingAmissAndOtherNamespacesAreRefused() {
        assertThat(lab.byId("doctor").expect(0).out()).contains("ok      permissions");
        assertThat(lab.byId("stop", "pg", "-n", home).expect(2).all())
                .contains("does not serve the namespace " + home + "; it serves " + lab.namespace);
    }

    @Test
    @Order(2)
    void switchoverAndReconfigureRunUnderTheServiceAccountAndAreLoggedAndCounted() {
        String before = lab.primary("pg");
        lab.ledger.losesNothing("pg", "switchover", "pg", "--id", home + "-move");
        assertThat(lab.primary("pg")).isNotEqualTo(before);
        lab.dbops("reconfigure", "pg", "--set", "work_mem=8MB").expect(0);
        assertThat(lab.exec("pg-1", "psql -h /tmp -U postgres -Atc 'show work_mem'"))
                .isEqualTo("8MB");

        assertThat(Shell.run("kubectl", "-n", home, "logs", "-l", "app.kubernetes.io/name=dbops", "--tail=-1")
                        .out())
                .contains("[" + home + "-move] INFO Operation - Switchover " + lab.namespace + "/pg Succeed");
        Shell.eventually(() -> assertThat(
                        workers().stream().map(pod -> get(pod, "metrics")).collect(Collectors.joining()))
                .containsPattern("dbops_operations_total\\{.*outcome=\"Succeed\".*workflow_type=\"Switchover\"} 1")
                .containsPattern("dbops_operation_duration_seconds_count\\{.*workflow_type=\"Reconfigure\"} 1")
                .contains("dbops_queue_wait_seconds_count", "temporal_activity_execution_latency"));
    }

    @Test
    @Order(3)
    void namesAreVerifiedThroughKubernetesAndUnverifiedThroughTemporal() {
        assertThat(lab.dbops("restart", "pg", "--dry-run", "-o", "json")
                        .expect(0)
                        .json()
                        .path("requesterVerified")
                        .asBoolean(true))
                .isFalse();
        lab.setEnv("TEMPORAL_ADDRESS", "");
        try {
            assertThat(lab.dbops("reconfigure", "pg", "--set", "application_name=free text")
                            .expect(0)
                            .out())
                    .contains("Requested by admin;");
        } finally {
            lab.setEnv("TEMPORAL_ADDRESS", "127.0.0.1:7233");
        }
    }

    @Test
    @Order(3)
    void missingPermissionFailsTheOperationByNameAndDoctorFindsIt() {
        var role = Lab.API.rbac().roles().inNamespace(lab.namespace).withName("dbops:" + home);
        Role whole = role.get();
        role.edit(each -> new RoleBuilder(each)
                .removeMatchingFromRules(rule -> rule.getResources().contains("pods/exec"))
                .build());
        try {
            assertThat(lab.byId("doctor").expect(1).out())
                    .contains("may not get, create pods/exec in " + lab.namespace);
            assertThat(lab.dbops("switchover", "pg", "--timeout", "1m")
                            .expect(1)
                            .all())
                    .contains("needs get and create on pods/exec in " + lab.namespace)
                    .doesNotContain("ran out of time", "waited");
        } finally {
            role.edit(each -> new RoleBuilder(each).withRules(whole.getRules()).build());
        }
    }

    @Test
    @Order(4)
    void workersDeletedInMidOperationChangeNothingForTheUser() {
        Map<String, String> before = lab.uids("pg");
        String id = lab.detach("restart", "pg");
        lab.awaitStep(id, "restart");
        workers().forEach(pod -> Lab.API.resource(pod).delete());
        assertThat(lab.status(id).phase().ended()).isFalse();

        JsonNode status = lab.byId("watch", id, "-o", "json").expect(0).json();

        assertThat(status.path("steps").findValuesAsText("status")).containsOnly("Succeed");
        assertThat(lab.uids("pg").values()).hasSize(3).doesNotContainAnyElementsOf(before.values());
    }

    @Test
    @Order(5)
    void withoutTemporalAWorkerIsAliveButNotReady() {
        Shell.eventually(() -> assertThat(get(workers().get(0), "readyz")).isEqualTo("ok\n"));
        Pod worker = workers().get(0);
        temporal.cut();
        try {
            Shell.eventually(() -> assertThat(get(worker, "readyz")).startsWith("Temporal at " + HOST));
            assertThat(get(worker, "healthz")).isEqualTo("ok\n");
        } finally {
            temporal.restore();
        }
        Shell.eventually(() -> assertThat(get(worker, "readyz")).isEqualTo("ok\n"));
        lab.dbops("stop", "pg").expect(0);
        assertThat(lab.pods("pg")).isEmpty();
    }

    @Test
    @Order(6)
    void upgradedToClusterWideRightsItServesEveryNamespace() {
        // The webhook would then cover the namespaces of the tests that run beside this one.
        helm("replicas=1,allNamespaces=true,operations.enabled=false", "[]");
        Shell.eventually(() ->
                assertThat(Lab.API.pods().inNamespace(home).list().getItems()).hasSize(1));

        assertThat(Lab.API
                        .rbac()
                        .roles()
                        .inNamespace(lab.namespace)
                        .withName("dbops:" + home)
                        .get())
                .isNull();
        assertThat(lab.byId("doctor").expect(0).out()).contains("all namespaces");
        lab.dbops("start", "pg").expect(0);
        lab.dbops("switchover", "pg").expect(0);
        assertThat(lab.byId("describe", "pg", "-n", home).expect(2).all()).contains("there is no cluster pg");
    }

    @Test
    @Order(7)
    void everyRunSoFarReplays() {
        JsonNode report = lab.byId("replay", "-o", "json").expect(0).json();

        assertThat(report.path("replayed").asInt()).isGreaterThan(5);
        assertThat(report.path("incompatible")).isEmpty();
    }

    /** Installs the chart of 0.2.0 with the values that it required. Its pods never start, as the lab has no such image. */
    private static void installRelease(Path folder) {
        Shell.run(
                        "sh",
                        "-ec",
                        "git -C $0 archive 9234083:deploy/chart | tar -x -C $1",
                        Shell.ROOT.toString(),
                        folder.toString())
                .expect(0);
        String settings = String.join(
                ",",
                "image.repository=lab.local/dbops-worker",
                "temporal.address=" + HOST + ":" + temporal.port(),
                "taskQueue=" + lab.namespace,
                // The lab has few cores for so many JVMs.
                "env[0].name=JAVA_TOOL_OPTIONS,env[0].value=-XX:TieredStopAtLevel=1 -Xmx256m");
        Shell.run("helm", "install", "dbops", folder.toString(), "-n", home, "--set", settings)
                .expect(0);
    }

    private static void helm(String setting, String namespaces) {
        Shell.run(
                        "helm",
                        "upgrade",
                        "dbops",
                        "../deploy/chart",
                        "--reuse-values",
                        "--wait",
                        "-n",
                        home,
                        "--set",
                        "image.tag=" + lab.namespace + "," + setting,
                        "--set-json",
                        "namespaces=" + namespaces)
                .expect(0);
    }

    private static List<Pod> workers() {
        return Lab.API.pods().inNamespace(home).list().getItems().stream()
                .filter(pod -> !pod.isMarkedForDeletion())
                .toList();
    }

    private static String get(Pod worker, String path) {
        String address = worker.getStatus().getPodIP();
        return address == null
                ? ""
                : Shell.run("curl", "-s", "--noproxy", "*", "-m", "20", "http://" + address + ":9090/" + path)
                        .out();
    }
}
