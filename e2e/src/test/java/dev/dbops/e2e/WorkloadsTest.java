package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.Phase;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What depends on Kubernetes' own controllers: Deployments, budgets, revisions, autoscalers and claims. */
class WorkloadsTest {
    private final Lab lab = new Lab();

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void aDeploymentRollsByItsTemplateAndABadImageIsRolledBack() {
        lab.with("app", Lab.manifest("plain"));
        Map<String, String> before = lab.uids("app");

        lab.dbops("restart", "app", "--component", "front").expect(0);
        Map<String, String> restarted = lab.uids("app");
        lab.dbops("upgrade", "app", "--component", "front", "--image", "lab.local/missing:1")
                .expect(1);

        assertThat(restarted.values())
                .hasSize(4)
                .filteredOn(before::containsValue)
                .hasSize(3);
        assertThat(lab.uids("app")).isEqualTo(restarted);
        assertThat(lab.kubectl("get", "deploy", "app-front", "-o", "jsonpath={..image}"))
                .isEqualTo("lab.local/busybox:1");
    }

    @Test
    void componentsOfThreeOneAndNoReplicasComeBackAsTheyWere() {
        String manifest = Lab.manifest("plain");
        lab.with(
                "app",
                manifest
                        + manifest.substring(manifest.indexOf("---"))
                                .replace("front", "idle")
                                .replace("replicas: 1", "replicas: 0"));

        lab.dbops("stop", "app").expect(0);
        assertThat(lab.pods("app")).isEmpty();
        lab.dbops("stop", "app").expect(0);
        assertThat(lab.dbops("restart", "app").expect(2).err()).contains("stopped");
        lab.dbops("start", "app").expect(0);
        assertThat(lab.kubectl("get", "sts,deploy", "-o", "jsonpath={.items[*].spec.replicas}"))
                .isEqualTo("3 1 0");
        lab.dbops("scale", "app", "--component", "idle", "--replicas", "1").expect(0);

        assertThat(lab.pods("app")).hasSize(5);
        assertThat(lab.kubectl("get", "sts,deploy", "-o", "yaml")).doesNotContain("dbops.dev");
    }

    @Test
    void anotherWriterThatPutsTheCountBackIsNamedAndNotFought() {
        lab.with(
                "app",
                Lab.manifest("plain").replace("terminationGracePeriodSeconds: 1", "terminationGracePeriodSeconds: 15"));
        String id = lab.detach("stop", "app", "--component", "store");
        lab.awaitStep(id, "wait until store is stopped");

        lab.kubectl(
                "patch",
                "sts",
                "app-store",
                "--field-manager",
                "stubborn-operator",
                "-p",
                "{\"spec\":{\"replicas\":3}}");

        assertThat(lab.byId("watch", id).expect(1).out())
                .contains("stubborn-operator has set StatefulSet app-store back to 3");
        assertThat(lab.audit.writes())
                .as("the stop, giving its fields back, and clearing its record")
                .hasSize(3);
        assertThat(lab.kubectl("get", "sts", "app-store", "-o", "jsonpath={.spec.replicas} {.metadata.generation}"))
                .as("the spec was made, stopped and put back, and written no more")
                .isEqualTo("3 3");
        assertThat(lab.kubectl("get", "sts", "app-store", "-o", "jsonpath={.metadata.annotations}"))
                .doesNotContain("dbops.dev/");
    }

    @Test
    void aDisruptionBudgetIsHonouredAndAnAutoscalerKeepsItsCount() {
        lab.with("app", Lab.manifest("plain"));
        lab.kubectl("create", "pdb", "all", "--selector", "app.kubernetes.io/component=store", "--min-available", "3");
        lab.kubectl("autoscale", "sts", "app-store", "--min", "3", "--max", "5");

        assertThat(lab.dbops("restart", "app", "--component", "store", "--member-timeout", "5s")
                        .expect(1)
                        .err())
                .contains("PodDisruptionBudget");
        assertThat(lab.dbops("scale", "app", "--component", "store", "--replicas", "4")
                        .expect(2)
                        .err())
                .contains("HorizontalPodAutoscaler app-store");
        assertThat(lab.audit.writes()).isEmpty();
    }

    @Test
    void aCpuRequestThatNoNodeCanMeetIsShownAndRolledBack() {
        lab.with("app", Lab.manifest("plain"));
        String spec = storeSpec();

        assertThat(lab.dbops("resize", "app", "--component", "store", "--cpu", "500", "--member-timeout", "25s")
                        .expect(1)
                        .err())
                .contains("Insufficient cpu");

        assertThat(storeSpec()).isEqualTo(spec);
        assertThat(lab.pods("app")).hasSize(4).allMatch(Pods::ready);
        assertThat(lab.audit.writes())
                .filteredOn(write -> write.contains("eviction"))
                .containsOnly("create pods/eviction app-store-2");
    }

    @Test
    @Tag("core")
    void aResizeCancelledAfterOneMemberPutsTheOldResourcesBack() {
        String spec = resizeOneMemberThenBlock();
        String id = lab.describe("app").queue().get(0);

        lab.byId("cancel", id).expect(0);

        lab.byId("watch", id).expect(3);
        assertRolledBack(spec);
    }

    @Test
    void aTerminatedResizeIsRolledBackByTheNextOperation() {
        String spec = resizeOneMemberThenBlock();

        lab.terminate(lab.describe("app").queue().get(0));

        assertThat(lab.dbops("restart", "app", "--component", "front").expect(0).out())
                .contains("repair: restart app-store-2");
        assertRolledBack(spec);
    }

    @Test
    void aStorageClassThatCannotExpandIsRefusedAndOneThatCanIsJudgedByCapacity() {
        String className = lab.namespace;
        String storageClass =
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: lab.local/none, allowVolumeExpansion: %s}";
        lab.apply(storageClass.formatted(className, false));
        lab.with(
                "app",
                Lab.manifest("plain")
                        .replace("spec: {accessModes", "spec: {storageClassName: " + className + ", accessModes"));
        assertThat(lab.dbops("expand", "app", "--size", "2Gi").expect(2).err()).contains("allowVolumeExpansion");
        assertThat(lab.audit.writes()).isEmpty();
        lab.dbops("restart", "app", "--component", "store").expect(0);

        lab.apply(storageClass.formatted(className, true));
        String id = lab.detach("expand", "app", "--size", "2500Mi");
        Shell.eventually(() -> assertThat(
                        lab.kubectl("get", "pvc", "-o", "jsonpath={.items[*].spec.resources.requests.storage}"))
                .isEqualTo("2500Mi 2500Mi 2500Mi"));
        assertThat(lab.status(id).phase()).isEqualTo(Phase.RUNNING);
        for (int member = 0;
                member < 3;
                member++) { // the lab's volumes cannot grow, so the test plays a resizer that rounds up
            lab.kubectl(
                    "patch",
                    "pvc",
                    "data-app-store-" + member,
                    "--subresource",
                    "status",
                    "-p",
                    "{\"status\":{\"capacity\":{\"storage\":\"3Gi\"}}}");
        }

        assertThat(lab.byId("watch", id).expect(0).out()).contains("future members will not get 2500Mi");
        assertThat(lab.dbops("expand", "app", "--size", "2Gi").expect(2).err()).contains("cannot shrink");
        lab.kubectl("delete", "storageclass", className);
    }

    /** A budget that covers only the second member to go holds the resize there. Returns the spec as it was. */
    private String resizeOneMemberThenBlock() {
        lab.with("app", Lab.manifest("plain"));
        lab.apply("""
                {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all},
                 spec: {minAvailable: 1, selector: {matchLabels: {statefulset.kubernetes.io/pod-name: app-store-1}}}}""");
        String spec = storeSpec();
        lab.awaitStep(lab.detach("resize", "app", "--component", "store", "--memory", "64Mi"), "restart app-store-1");
        return spec;
    }

    private void assertRolledBack(String spec) {
        assertThat(storeSpec()).isEqualTo(spec);
        assertThat(lab.kubectl("get", "pods,sts", "-o", "yaml")).doesNotContain("64Mi", "dbops.dev");
        assertThat(lab.audit.writes())
                .filteredOn(write -> write.contains("eviction"))
                .containsExactly("create pods/eviction app-store-2", "create pods/eviction app-store-2");
    }

    private String storeSpec() {
        return lab.kubectl("get", "sts", "app-store", "-o", "jsonpath={.spec}");
    }
}
