package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Failures that only a real kubelet, controller or eviction API shows. */
class FailingMembersTest {
    private static final String APP = """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: app, labels: &labels {app: app, app.kubernetes.io/instance: app}, annotations: {dbops.dev/engine: none}}
            spec:
              replicas: 2
              podManagementPolicy: Parallel
              selector: {matchLabels: *labels}
              template:
                metadata: {labels: *labels}
                spec:
                  terminationGracePeriodSeconds: 1
                  containers:
                    - name: app
                      volumeMounts: [{name: data, mountPath: /data}]
                      %s
              volumeClaimTemplates:
                - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
            """;
    private static final String IDLE = "image: lab.local/busybox:1";

    private final Lab lab = new Lab();

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void aLivenessProbeThatKillsAMemberInItsFirstSyncIsNamedAndNoLongerTimeoutIsAdvised() {
        deploy("""
                image: lab.local/busybox:1
                command: [sh, -c, 'trap exit TERM; test -e /data/syncs || touch /tmp/up; sleep 9999 & wait']
                readinessProbe: {exec: {command: [test, -e, /tmp/up]}, periodSeconds: 2, timeoutSeconds: 10}
                livenessProbe: {exec: {command: [test, -e, /tmp/up]}, periodSeconds: 4, timeoutSeconds: 10}
                """);
        lab.exec("app-1", "touch /data/syncs");

        assertThat(failure("restart", "app", "--member-timeout", "3m"))
                .startsWith("app-1 has been restarted")
                .contains("its liveness probe failed", "startupProbe")
                .doesNotContain("timeout");
    }

    @Test
    void aQuotaThatKeepsThePodAwayEndsTheWait() {
        deploy(IDLE);
        lab.kubectl("create", "quota", "small", "--hard=pods=1");

        assertThat(failure("restart", "app", "--member-timeout", "2m"))
                .startsWith("app-1 cannot be created: exceeded quota: small");
    }

    @Test
    void twoBudgetsOnEachPodAreBothNamed() {
        deploy(IDLE);
        lab.kubectl("create", "pdb", "of-the-chart", "--selector=app=app", "--max-unavailable=1");
        lab.kubectl("create", "pdb", "of-the-platform", "--selector=app", "--max-unavailable=1");
        Map<String, String> pods = lab.uids("app");

        assertThat(failure("restart", "app"))
                .startsWith("app-1 is covered by more than one PodDisruptionBudget")
                .contains("of-the-chart", "of-the-platform");
        assertThat(lab.uids("app")).isEqualTo(pods);
    }

    @Test
    void aServerThatIsKilledAtTheEndOfItsGracePeriodIsTheLastToBeEvicted() {
        // The shell is the first process, and passes no signal on.
        deploy("""
                image: lab.local/databases:1
                command: [sh, -c, 'redis-server --dir /data --appendonly yes; true']
                """);
        String first = lab.uids("app").get("app-0");

        JsonNode status = lab.dbops("restart", "app", "-o", "json").expect(1).json();

        assertThat(status.path("message").asText())
                .startsWith("unclean-shutdown: app-1 was killed")
                .contains("terminationGracePeriodSeconds", "--accept unclean-shutdown");
        assertThat(status.path("warnings").toString())
                .contains("app-1 did not shut down within its grace period of 30s");
        assertThat(lab.uids("app")).containsEntry("app-0", first);
    }

    private void deploy(String container) {
        lab.with("app", APP.formatted(container.strip().replace("\n", "\n          ")));
    }

    private String failure(String... command) {
        return lab.dbops(command).expect(1).err().replaceFirst("(?s).*?dbops: ", "");
    }
}
