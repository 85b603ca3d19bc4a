package dev.dbops.e2e.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Evictions of a Deployment's only pod, which goes on taking writes for longer than a successor needs to start. */
class DeploymentEvictionTest extends WebhookFixture {
    private String pod;

    @BeforeAll
    void configure() {
        installed.upgrade("rbac.nodes=true");
        lab.ledger.addFlags("--host=pg-primary");
    }

    @BeforeEach
    void deploy() {
        lab.apply(Lab.manifest("postgres").replace("kill -INT 1", preStop()));
        lab.kubectl("rollout", "status", "deployment/pg");
        lab.kubectl("annotate", "deployment", "pg", "dbops.dev/drain=auto");
        pod = Pods.name(lab.pods("pg").get(0));
    }

    @AfterEach
    void delete() {
        lab.kubectl("delete", "deployments,pdb,pvc", "--all", "--cascade=foreground");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"gracePeriodSeconds\": 0}"})
    void itStopsBeforeItsSuccessorStarts(String deleteOptions) {
        long before = restarts("Succeed");

        var ledger = lab.ledger.whileWriting("pg", 2, () -> {
            Shell.eventually(
                    () -> assertThat(lab.evict(pod, deleteOptions).err()).contains("(NotFound)"));
            assertThat(Shell.run("pgrep", "-f", preStop()).out())
                    .as("the old pod's preStop hook")
                    .isEmpty();
            Shell.eventually(() -> assertThat(restarts("Succeed")).isEqualTo(before + 1));
        });

        assertThat(ledger.required("acknowledged").asInt()).isPositive();
        assertThat(ledger.required("lost").asInt()).isZero();
    }

    /** The kubelet may start it again just as it is evicted. After a second crash, it stays down for ten seconds. */
    @Test
    void aServerThatHasCrashedIsReplacedInTheSameWay() {
        long before = restarts("Succeed");
        lab.exec(pod, "(sleep 1; kill -QUIT 1) >/dev/null 2>&1 &");
        Shell.eventually(
                () -> assertThat(container("restartCount") + container("ready")).isEqualTo("1true"));
        lab.exec(pod, "(sleep 1; kill -QUIT 1) >/dev/null 2>&1 &");
        Shell.eventually(() -> assertThat(container("state")).doesNotContain("running"));

        awaitDelay(pod, "must stop before another pod uses its volume");

        Shell.eventually(() -> assertThat(restarts("Succeed")).isEqualTo(before + 1));
        assertThat(evict(pod).err()).contains("(NotFound)");
    }

    @Test
    void aBudgetKeepsIt() {
        lab.kubectl("create", "pdb", "pg", "--selector", "app.kubernetes.io/instance=pg", "--min-available", "1");
        long before = restarts("");

        awaitDelay(pod, "PodDisruptionBudget");

        assertThat(restarts("")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{containers: [{name: postgresql, image: 'lab.local/missing:1'}]}",
                "{nodeSelector: {is: nowhere}}"
            })
    void aStuckRolloutIsNotForcedThrough(String podSpec) {
        lab.kubectl("patch", "deployment/pg", "-p", "spec: {template: {spec: " + podSpec + "}}");
        Shell.eventually(() -> assertThat(lab.pods("pg")).hasSize(2));
        long before = restarts("");

        awaitDelay(pod, "has a rollout under way");
        Pods.names(lab.pods("pg")).stream()
                .filter(each -> !each.equals(pod))
                .forEach(unstarted -> evict(unstarted).expect(0));

        assertThat(restarts("")).isEqualTo(before);
    }

    @Test
    void aPausedDeploymentIsLeftAsItIs() {
        lab.kubectl("rollout", "pause", "deployment/pg");
        String spec = lab.kubectl("get", "deployment/pg", "-o", "jsonpath={.spec}");

        awaitDelay(pod, "Deployment pg is paused");

        assertThat(lab.kubectl("get", "deployment/pg", "-o", "jsonpath={.spec}"))
                .isEqualTo(spec);
    }

    /** The namespace tells its process from any other on this machine. */
    private String preStop() {
        return "sleep 15; kill -INT 1; echo " + lab.namespace;
    }

    private String container(String field) {
        return lab.kubectl("get", "pod", pod, "-o", "jsonpath={.status.containerStatuses[0]." + field + "}");
    }

    private long restarts(String result) {
        return lab.dbops("list")
                .out()
                .lines()
                .filter(line -> line.contains("restart-pg") && line.contains(result))
                .count();
    }
}
