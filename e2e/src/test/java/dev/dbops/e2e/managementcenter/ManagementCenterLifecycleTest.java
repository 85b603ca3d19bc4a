package dev.dbops.e2e.managementcenter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From creation to deletion, with real pods of the stand-in image. */
class ManagementCenterLifecycleTest {
    private static final String RETAIN = "metadata: {annotations: {dbops.dev/volume-policy: Retain}}";
    private static final String CREATE = "hz-mc conf user create";

    @RegisterExtension
    static final CenterLab lab = new CenterLab();

    @Test
    void t21RunsWithAClaimAndAnAddressAndLeavesNothingBehindIfAsked() {
        Center center = lab.center("plain").create("{}");
        center.patch("ManagementCenter", RETAIN.replace("Retain", "Delete"));
        Center ephemeral = lab.center("ephemeral").create("persistence: {enabled: false}");
        assertThat(center.awaitPhase("Running").has("message")).isFalse();
        assertThat(center.get("PersistentVolumeClaim", "/status/capacity/storage"))
                .isEqualTo("10Gi");
        assertThat(center.yaml(
                        center.get("ManagementCenter", "/metadata/annotations/hazelcast.com~1last-successful-spec")))
                .isEqualTo(center.get("ManagementCenter").path("spec"));
        center.playLoadBalancer("{ip: 192.0.2.1}");
        center.await("ManagementCenter", "/status/externalAddresses", "192.0.2.1:8080,192.0.2.1:443");
        ephemeral.awaitPhase("Running");
        assertThat(ephemeral.existingKinds()).containsExactly("Service", "Secret", "StatefulSet", "Pod");

        center.patch("Service", "metadata: {finalizers: [example.com/load-balancer]}");
        center.delete("ManagementCenter");
        center.awaitPhase("Terminating", "Service plain");
        center.patch("Service", "metadata: {finalizers: null}");
        center.await("ManagementCenter", JsonNode::isMissingNode);
        assertThat(center.existingKinds()).isEmpty();
    }

    @Test
    void t22ImageThatDoesNotExistFailsUntilItIsCorrected() {
        Center center = lab.center("typo").create("version: nowhere");
        center.awaitPhase("Failed", "pod typo-0", "management-center:nowhere");
        center.edit("version: 5.4.0").awaitPhase("Running");
    }

    @Test
    void pendingNamesTheClaimThatIsMissing() {
        lab.center("claimless")
                .create("persistence: {existingVolumeClaimName: nowhere}")
                .awaitPhase("Pending", "cannot be scheduled", "nowhere");
    }

    @Test
    void pendingNamesTheClaimThatIsNotBound() {
        lab.create("""
                {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: shared},
                 spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}""");
        lab.center("unbound")
                .create("persistence: {existingVolumeClaimName: shared}")
                .awaitPhase("Pending", "the PVC 'shared' is not bound");
    }

    @Test
    void badEditsLeaveTheRunningPodAlone() {
        Center center = lab.center("steady").create("{}");
        center.awaitPhase("Running");
        String pod = center.get("Pod", "/metadata/uid");
        center.edit("{version: 5.4.0, persistence: {size: 20Gi}}")
                .awaitPhase("Failed", "spec.persistence.size: cannot change from '10Gi' to '20Gi'");
        center.edit("{persistence: {size: 10240Mi}, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}")
                .awaitPhase("Failed", "above the limit");
        center.edit("{version: 5.4.1, resources: null}").awaitPhase("Running");
        assertThat(center.get("Pod", "/metadata/uid")).isEqualTo(pod);
    }

    @Test
    void idleResourceCausesNoWritesEvenAfterItsWorkerIsReplaced() {
        lab.secret("tls", CenterLab.certificate());
        Center center = lab.center("idle").create("""
                {hazelcastClusters: [{address: a, tls: {secretName: tls, mutualAuthentication: Required}}], annotations: {empty: ''},
                 resources: {requests: {cpu: '0.01'}}, externalConnectivity: {ingress: {hostname: a.example}, route: {hostname: ''}}}""");
        center.awaitPhase("Running");

        lab.assertPassesWriteNothing(List.of(center), () -> {
            lab.killWorkers();
            lab.startWorker();
            lab.startWorker();
        });

        center.edit("hazelcastClusters: [{address: b}]").awaitPhase("Running");
        assertThat(center.commands())
                .containsExactly(
                        "start",
                        "mc-conf.sh cluster add",
                        CREATE,
                        "start",
                        "mc-conf.sh cluster remove",
                        "mc-conf.sh cluster add",
                        CREATE);
        lab.killWorkers();
        lab.startWorker();
    }

    @Test
    void changesMadeWhileNoWorkerRanAreCaughtUp() {
        Center edited = lab.center("edited").create("{}");
        Center deleted = lab.center("deleted").create("{}");
        edited.awaitPhase("Pending");
        deleted.awaitPhase("Pending");
        lab.killWorkers();
        CenterLab.TEMPORAL.newUntypedWorkflowStub(lab.workflowId(edited)).terminate("as from the web UI");
        edited.edit("externalConnectivity: {type: ClusterIP}").delete("Service");
        deleted.delete("ManagementCenter");
        Center created = lab.center("created").create("{}");

        lab.startWorker();

        edited.await("Service", "/spec/type", "ClusterIP");
        deleted.await("ManagementCenter", JsonNode::isMissingNode);
        assertThat(deleted.existingKinds()).isSubsetOf("PersistentVolumeClaim");
        created.awaitPhase("Running");
    }

    @Test
    void rotatedLicenseRestartsThePod() {
        lab.secret("license", Map.of("license-key", "first"));
        Center center = lab.center("licensed").create("licenseKeySecretName: license");
        center.awaitPhase("Running");
        String pod = center.get("Pod", "/metadata/uid");
        lab.secret("license", Map.of("license-key", "second"));
        center.await(
                "Pod",
                now -> !now.isMissingNode() && !now.at("/metadata/uid").asText().equals(pod));
    }

    @Test
    void defaultsGiveAnAdministratorAndAClaimThatOutlivesTheResourceAndIsReusedOnlyOnRequest() {
        Center center = lab.center("kept").create("{}");
        center.awaitPhase("Running");
        String password = center.adminPassword();
        assertThat(center.commands()).containsExactly("start", CREATE);
        assertThat(center.read("/data/arguments")).contains("--username=dbops", "--password=" + password);
        assertThat(lab.history(center) + lab.workerLogs() + center.get("Pod") + center.read("/data/commands"))
                .doesNotContain(password);
        center.deleteAndWait();
        assertThat(center.existingKinds()).containsExactly("PersistentVolumeClaim");

        center.create("{}").awaitPhase("Failed", "left by an earlier resource");
        center.patch("ManagementCenter", RETAIN);
        center.awaitPhase("Running");
        assertThat(center.commands())
                .containsExactly("start", CREATE, "start", CREATE, "hz-mc conf user update-password");
        assertThat(center.read("/data/arguments"))
                .contains("--password=" + center.adminPassword())
                .doesNotContain(password);
    }

    @Test
    void orphaningDeletionKeepsEverything() {
        Center center = lab.center("orphan").create("{}");
        center.await("Pod", pod -> !pod.isMissingNode());
        center.handle("ManagementCenter")
                .withPropagationPolicy(DeletionPropagation.ORPHAN)
                .delete();
        center.await("ManagementCenter", JsonNode::isMissingNode);
        assertThat(center.existingKinds())
                .containsExactly("Service", "Secret", "StatefulSet", "Pod", "PersistentVolumeClaim");
        assertThat(center.get("PersistentVolumeClaim", "/metadata/deletionTimestamp"))
                .isEmpty();
    }
}
