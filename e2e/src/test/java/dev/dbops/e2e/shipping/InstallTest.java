package dev.dbops.e2e.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Installed;
import dev.dbops.e2e.Installed.Account;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The chart with its defaults and nothing else, used by service accounts through kubectl and dbops. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstallTest {
    private static Lab lab;
    private static Installed dbops;
    private static Account restarter;
    private static Account operator;
    private static Account approver;

    @BeforeAll
    static void install() {
        lab = Lab.withOwnTaskQueue();
        dbops = new Installed(lab);
        lab.apply(Lab.manifest("patroni"));
        Stream.of("one", "two").forEach(name -> lab.apply(Lab.manifest("small").replace("$NAME", name)));
        restarter = dbops.allowed("restarter", "pg", "describe, restart");
        operator = dbops.withRole("operator", "operator");
        approver = dbops.withRole("approver", "approver");
        Shell.eventually(() -> assertThat(lab.dbops("describe", "pg").out()).contains("): healthy"));
    }

    @AfterAll
    static void uninstall() {
        if (dbops != null) {
            dbops.close();
        }
        lab.close();
    }

    @Test
    @Order(1)
    void anAppliedRestartSurvivesTheLossOfThePodAndLosesNoWrite() {
        Map<String, String> before = lab.uids("pg");
        JsonNode ledger = lab.ledger.whileWriting("pg", 1, () -> {
            restarter.apply(operation("patch", "{type: Restart, cluster: pg}")).expect(0);
            restarter
                    .kubectl("wait", "operation/patch", "--for=jsonpath={.status.progress}=1/5", "--timeout=3m")
                    .expect(0);
            Shell.run("kubectl", "-n", dbops.home, "delete", "pod", "dbops-0", "--grace-period=1")
                    .expect(0);
            assertThat(status("patch").path("phase").asText()).isEqualTo("Running");
            restarter
                    .kubectl("wait", "operation/patch", "--for=condition=Finished", "--timeout=6m")
                    .expect(0);
        });

        assertThat(status("patch").path("phase").asText())
                .as("%s", status("patch"))
                .isEqualTo("Succeed");
        assertThat(status("patch").path("requestedBy").asText()).isEqualTo(restarter.name());
        assertThat(ledger.path("lost").asInt(-1)).as("%s", ledger).isZero();
        assertThat(lab.uids("pg").values()).hasSize(3).doesNotContainAnyElementsOf(before.values());
        awaitWorker();
    }

    @Test
    @Order(2)
    void theCommandLineRestartsAsTheAuthenticatedUser() {
        assertThat(restarter
                        .dbops("restart", "pg", "--member", "pg-2", "--id", "by-command")
                        .expect(0)
                        .out())
                .contains("Result: Succeed", "Requested by " + restarter.name() + ";");
        Map<String, String> pods = lab.uids("pg");
        restarter
                .dbops("restart", "pg", "--member", "pg-2", "--id", "by-command")
                .expect(0);
        assertThat(lab.uids("pg")).isEqualTo(pods);
        assertThat(restarter
                        .dbops("restart", "pg", "--id", "by-command")
                        .expect(2)
                        .err())
                .contains("belongs to another request");
        assertThat(status("by-command").path("requestedBy").asText()).isEqualTo(restarter.name());
        JsonNode copy = restarter
                .kubectl("get", "operation", "by-command", "-o", "json")
                .expect(0)
                .json();
        copy.withObject("/spec").remove("requester");
        assertThat(restarter
                        .apply(operation("copy", copy.path("spec").toString()))
                        .expect(1)
                        .err())
                .contains("is a copy of by-command");
        assertThat(restarter.dbops("list").expect(0).out())
                .contains("by-command", lab.namespace + "/patch")
                .doesNotContain("unverified");
        assertThat(restarter.dbops("clusters", "-o", "json").expect(0).json().findValuesAsText("cluster"))
                .containsExactly("pg");
    }

    @Test
    @Order(3)
    void theAccountCanDoNothingElse() {
        Map<String, String> lacking = Map.of(
                "stop pg", "stop databases.dbops.dev/pg",
                "restart one", "restart databases.dbops.dev/one",
                "describe one", "describe databases.dbops.dev/one",
                "switchover pg --dry-run", "switchover databases",
                "restart pg --now", "ignore-window databases",
                "restart pg --accept data-loss", "accept databases",
                "fleet restart -l tier=staging", "restart databases.dbops.dev/one",
                "drain lab", "patch nodes/lab",
                "schedule create nightly --cron @daily -- stop pg", "stop databases");
        lacking.forEach((command, right) -> assertThat(
                        restarter.dbops(command.split(" ")).expect(2).err())
                .as(command)
                .contains("may not " + right));
        assertThat(restarter
                        .apply(operation("refused", "{type: Stop, cluster: pg}"))
                        .expect(1)
                        .err())
                .contains("may not stop");
        assertThat(restarter
                        .apply(operation("refused", "{type: Restart, cluster: one}"))
                        .expect(1)
                        .err())
                .contains("may not restart");

        Account stranger = dbops.account("stranger");
        assertThat(stranger.dbops("status", "by-command").expect(2).err()).contains("may not get operations");
        assertThat(stranger.dbops("list").expect(0).out()).contains("No operations");
        assertThat(lab.kubectl("get", "operations", "-o", "name").lines()).hasSize(2);
    }

    @Test
    @Order(4)
    void itsOwnApprovalIsRefusedAndAnothersIsRecorded() {
        dbops.allowed("restarter", "pg", "describe, restart, approve");
        lab.kubectl("annotate", "statefulset", "pg", "dbops.dev/approval=start");
        restarter
                .apply(operation("held", "{type: Restart, cluster: pg, members: [pg-2]}"))
                .expect(0);
        restarter
                .kubectl("wait", "operation/held", "--for=condition=AwaitingApproval", "--timeout=2m")
                .expect(0);
        String id = lab.namespace + "/held";

        assertThat(restarter.dbops("approve", id).expect(2).err()).contains("someone else must approve");
        assertThat(restarter.dbops("approve", id, "--by", "ana").expect(2).err())
                .contains("cannot approve as anyone else");
        assertThat(restarter
                        .kubectl("annotate", "operation", "held", "dbops.dev/approve=ana")
                        .expect(1)
                        .err())
                .contains("someone else must approve");
        assertThat(operator.dbops("approve", id).expect(2).err()).contains("may not approve");
        dbops.temporal("workflow", "signal", "-w", id, "--name", "approve", "--input", "\"ana\"")
                .expect(0);
        Shell.eventually(() ->
                assertThat(status("held").path("warnings").toString()).contains("must be approved through Kubernetes"));
        assertThat(restarter.kubectl("delete", "operation", "held").expect(1).err())
                .contains("may not cancel");
        String owned =
                "{\"metadata\":{\"ownerReferences\":[{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"name\":\"gone\",\"uid\":\"1\"}]}}";
        assertThat(restarter
                        .kubectl("patch", "operation", "held", "--type=merge", "-p", owned)
                        .expect(1)
                        .err())
                .contains("cannot be given a new owner");

        approver.kubectl("annotate", "operation", "held", "dbops.dev/approve=somebody-else")
                .expect(0);
        assertThat(restarter.dbops("watch", id).expect(0).out()).contains("given by " + approver.name() + " at");
        Shell.eventually(
                () -> assertThat(status("held").at("/approvals/0/by").asText()).isEqualTo(approver.name()));
    }

    @Test
    @Order(5)
    void noNameSpecOrStatusCanBeForged() {
        assertThat(restarter
                        .apply(operation("refused", "{type: Restart, cluster: pg, requester: {user: {name: ana}}}"))
                        .expect(1)
                        .err())
                .contains("spec.requester is set by dbops");
        for (String spec : List.of("{\"requester\":{\"user\":{\"name\":\"ana\"}}}", "{\"cluster\":\"one\"}")) {
            assertThat(restarter
                            .kubectl("patch", "operation", "patch", "--type=merge", "-p", "{\"spec\":" + spec + "}")
                            .expect(1)
                            .err())
                    .contains("spec cannot change");
        }
        assertThat(restarter
                        .kubectl(
                                "patch",
                                "operation",
                                "patch",
                                "--subresource=status",
                                "--type=merge",
                                "-p",
                                "{\"status\":{\"requestedBy\":\"ana\"}}")
                        .expect(1)
                        .err())
                .contains("only dbops writes");
        assertThat(status("patch").path("requestedBy").asText()).isEqualTo(restarter.name());
    }

    @Test
    @Order(6)
    void temporalIsOnLoopbackOnlyAndARunStartedThereChangesNothing() {
        String address = Lab.API
                .pods()
                .inNamespace(dbops.home)
                .withName("dbops-0")
                .get()
                .getStatus()
                .getPodIP();
        assertThat(lab.exec(
                        "pg-0",
                        "for port in 7233 8233 9090; do timeout 20 bash -c \"</dev/tcp/" + address
                                + "/$port\" && echo $port; done; true"))
                .isEqualTo("9090");

        String request = "{\"target\":{\"namespace\":\"" + lab.namespace + "\",\"cluster\":\"one\"}}";
        String copied = "{\"attestation\":"
                + lab.kubectl("get", "operation", "patch", "-o", "jsonpath={.spec.requester}") + "}";
        Map.of("{\"requestedBy\":\"ana\"}", "started directly in Temporal", copied, "is not valid for this run")
                .forEach((origin, refusal) -> assertThat(dbops.temporal(
                                        "workflow",
                                        "execute",
                                        "--type",
                                        "Stop",
                                        "--task-queue",
                                        lab.namespace,
                                        "--input",
                                        request,
                                        "--memo",
                                        "origin=" + origin)
                                .all())
                        .contains(refusal));
        assertThat(lab.pods("one")).hasSize(1);
    }

    @Test
    @Order(7)
    void deletingAnOperationCancelsItAndItsNameNeverRunsAgain() {
        String later =
                operation("later", "{type: Stop, cluster: one, options: {holds: {at: \"2100-01-01T00:00:00Z\"}}}");
        operator.apply(later).expect(0);
        operator.kubectl("wait", "operation/later", "--for=jsonpath={.status.hold.kind}=time", "--timeout=2m")
                .expect(0);
        operator.kubectl("delete", "operation", "later", "--timeout=2m").expect(0);
        assertThat(operator.dbops("watch", lab.namespace + "/later").expect(3).out())
                .contains("cancelled by " + operator.name() + "\n");

        operator.apply(operation(
                        "missed", "{type: Stop, cluster: one, options: {holds: {at: \"2020-01-01T00:00:00Z\"}}}"))
                .expect(0);
        operator.kubectl("wait", "operation/missed", "--for=condition=Finished", "--timeout=1m")
                .expect(0);
        assertThat(status("missed").path("message").asText()).contains("passed more than --max-delay");
        assertThat(lab.pods("one")).hasSize(1);

        // Deleting the workflow stands for the end of Temporal's retention.
        Map<String, String> pods = lab.uids("pg");
        dbops.temporal("workflow", "delete", "-w", lab.namespace + "/patch").expect(0);
        Shell.eventually(
                () -> operator.dbops("status", lab.namespace + "/patch").expect(2));
        restarter.kubectl("delete", "operation", "patch").expect(0);
        restarter.apply(operation("patch", "{type: Restart, cluster: pg}")).expect(0);
        restarter
                .kubectl("wait", "operation/patch", "--for=condition=Succeeded", "--timeout=1m")
                .expect(0);
        assertThat(status("patch").path("message").asText()).contains("does not run again");
        assertThat(lab.uids("pg")).isEqualTo(pods);
    }

    @Test
    @Order(8)
    void aFleetIsApprovedOnceAndOverridesAreShown() {
        lab.kubectl("annotate", "statefulset", "one", "two", "dbops.dev/approval=primary");
        operator.dbops("fleet", "restart", "-l", "tier=staging", "--id", "both", "--detach")
                .expect(0);
        Shell.eventually(
                () -> assertThat(operator.dbops("approve", "both").err()).contains("someone else must approve"));
        approver.dbops("approve", "both").expect(0);
        assertThat(approver.dbops("watch", "both").expect(0).out())
                .contains("2 succeeded", "Requested by " + operator.name() + ";");
        assertThat(approver.dbops("status", "both.2").out()).contains("given by " + approver.name() + " at");
        lab.kubectl("annotate", "statefulset", "one", "two", "dbops.dev/approval-");

        lab.kubectl("annotate", "statefulset", "two", "dbops.dev/window=Sat 02:00-02:01");
        assertThat(operator.dbops("restart", "two", "--window", "00:00-24:00")
                        .expect(2)
                        .err())
                .contains("may not ignore-window");
        Account urgent = dbops.allowed("urgent", "two", "restart, accept, ignore-window");
        assertThat(urgent.dbops("restart", "two", "--now", "--accept", "unchecked")
                        .expect(0)
                        .out())
                .contains("overrides: accept unchecked, ignore-window");
        assertThat(operator.dbops("list", "two").out()).contains("accept unchecked, ignore-window");
    }

    @Test
    @Order(9)
    void aScheduleAnUndoAndASecretNeedTheAuthorsOwnRights() {
        Account author = dbops.allowed("author", "one", "describe, stop, reconfigure");
        author.dbops("stop", "one", "--id", "stopped").expect(0);
        assertThat(author.dbops("undo", "stopped").expect(2).err()).contains("may not start");
        operator.dbops("undo", "stopped").expect(0);
        assertThat(author.dbops("reconfigure", "one", "--set-from-secret", "a=pg/password")
                        .expect(2)
                        .err())
                .contains("may not get secrets/pg");

        assertThat(author.dbops(
                                "schedule",
                                "create",
                                "often",
                                "--cron",
                                "@every 10s",
                                "-o",
                                "json",
                                "--",
                                "stop",
                                "one")
                        .expect(0)
                        .json()
                        .path("createdBy")
                        .asText())
                .isEqualTo(author.name());
        Shell.eventually(
                () -> assertThat(author.dbops("schedule", "list").out()).contains("Succeed ("));
        assertThat(approver.dbops("schedule", "delete", "often").expect(2).err())
                .contains("may not stop");
        dbops.allowed("author", "one", "describe");
        Shell.eventually(() ->
                assertThat(author.dbops("schedule", "list", "-o", "json").out()).contains("may not stop"));
        author.dbops("schedule", "pause", "often").expect(0);
        operator.dbops("schedule", "delete", "often").expect(0);
    }

    @Test
    @Order(10)
    void oldOperationsAreDeletedUnlessADeployToolManagesThem() {
        lab.kubectl("label", "operation", "held", "kustomize.toolkit.fluxcd.io/name=apps");
        dbops.upgrade("operations.keep=1s");

        Shell.eventually(
                () -> assertThat(lab.kubectl("get", "operations", "-o", "name")).isEqualTo("operation.dbops.dev/held"));
    }

    @Test
    @Order(11)
    void deletingANamespaceEndsItsOperationsThoughTheWorkerHasLostItsRole() {
        operator.apply(operation(
                        "stranded", "{type: Stop, cluster: two, options: {holds: {at: \"2100-01-01T00:00:00Z\"}}}"))
                .expect(0);
        operator.kubectl("wait", "operation/stranded", "--for=jsonpath={.status.hold.kind}=window", "--timeout=2m")
                .expect(0);

        // As the namespace controller does, while the namespace itself stays for the last test.
        lab.kubectl("delete", "role", "-l", "dbops.dev/release=dbops");
        assertThat(lab.kubectl("get", "roles", "-o", "name")).doesNotContain("/dbops");
        operator.kubectl("delete", "operation", "stranded", "--timeout=2m").expect(0);
    }

    @Test
    @Order(12)
    void withoutAWorkerEveryRequestIsRefused() {
        Shell.run("kubectl", "-n", dbops.home, "scale", "statefulset", "dbops", "--replicas=0")
                .expect(0);
        Shell.run("kubectl", "-n", dbops.home, "wait", "--for=delete", "pod/dbops-0", "--timeout=2m")
                .expect(0);

        assertThat(operator.apply(operation("refused", "{type: Stop, cluster: two}"))
                        .expect(1)
                        .err())
                .contains("failed calling webhook");
        assertThat(operator.dbops("stop", "two").expect(4).err()).contains("its worker does not answer");
    }

    private static void awaitWorker() {
        Shell.eventually(() -> restarter.dbops("doctor").expect(0));
    }

    private static String operation(String name, String spec) {
        return "apiVersion: dbops.dev/v1alpha1\nkind: Operation\nmetadata: {name: " + name + "}\nspec: " + spec;
    }

    private static JsonNode status(String name) {
        return restarter
                .kubectl("get", "operation", name, "-o", "json")
                .expect(0)
                .json()
                .path("status");
    }
}
