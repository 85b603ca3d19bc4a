package dev.dbops.e2e.managementcenter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ManagementCenterFromReleaseTest {
    @RegisterExtension
    static final CenterLab lab = new CenterLab();

    @Test
    void theReleasesWorkflowGoesOnAddsAnAdministratorWithNoResetAndKeepsTheClaim() {
        lab.applyWithRelease("apiVersion: hazelcast.com/v1alpha1\nkind: ManagementCenter\nmetadata: {name: old}\n");
        Center center = lab.center("old");
        String run = firstRun(center);
        String pod = center.get("Pod", "/metadata/uid");

        lab.killWorkers();
        lab.startWorker();

        center.await(
                "Pod",
                now -> !now.at("/metadata/uid").asText(pod).equals(pod)
                        && now.at("/status/containerStatuses/0/ready").asBoolean());
        center.awaitPhase("Running");
        assertThat(center.commands()).containsExactly("start", "start", "hz-mc conf user create");
        assertThat(center.read("/data/arguments")).contains("--password=" + center.adminPassword());
        assertThat(firstRun(center)).isEqualTo(run);

        center.deleteAndWait();
        JsonNode claim = center.get("PersistentVolumeClaim");
        assertThat(claim.at("/status/phase").asText()).isEqualTo("Bound");
        assertThat(claim.path("metadata").has("deletionTimestamp")).isFalse();
    }

    private static String firstRun(Center center) {
        return CenterLab.TEMPORAL
                .fetchHistory(lab.workflowId(center))
                .getEvents()
                .get(0)
                .getWorkflowExecutionStartedEventAttributes()
                .getFirstExecutionRunId();
    }
}
