package dev.dbops.e2e.managementcenter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Shell;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ManagementCenterApplyTest {
    @RegisterExtension
    static final CenterLab lab = new CenterLab();

    @Test
    void exampleIsFollowedToRunningAndReplacesWhatOthersAdded() {
        Center center = lab.center("console");
        String example = Shell.ROOT.resolve("examples/management-center.yaml").toString();
        lab.dbops("", "apply", "-f", example, "-n", lab.namespace, "--dry-run").expect(0);
        assertThat(center.get("ManagementCenter").isMissingNode()).isTrue();

        JsonNode item = lab.dbops("", "apply", "-f", example, "-n", lab.namespace, "-o", "json")
                .expect(0)
                .json()
                .at("/items/0");
        assertThat(item.path("phase").asText()).isEqualTo("Running");
        assertThat(center.get("StatefulSet", "/status/readyReplicas")).isEqualTo("1");
        lab.kubectl("", "wait", "--for=condition=Ready", "mc/console", "--timeout=0");

        center.edit("externalConnectivity: {route: {hostname: mc.example}}").await("Route", "/spec/host", "mc.example");
        assertThat(lab.dbops("", "apply", "-f", example, "-n", lab.namespace)
                        .expect(0)
                        .out())
                .endsWith("Running\n");
        assertThat(center.existingKinds()).doesNotContain("Route");
    }

    @Test
    void whatOnlyTheClusterCanRefuseIsNotStored() {
        assertThat(apply("{licenseKeySecretName: nowhere}").expect(2).err())
                .contains("the Secret 'nowhere' does not exist");
        assertThat(apply("{scheduling: {tolerations: [{kee: a}]}}").expect(2).err())
                .contains("kee");
        assertThat(lab.center("applied").get("ManagementCenter").isMissingNode())
                .isTrue();

        apply("{}", "--detach").expect(0);
        lab.center("applied").awaitPhase("Running");
        assertThat(apply("{persistence: {size: 1Gi}}").expect(2).err()).contains("cannot change from '10Gi' to '1Gi'");
        assertThat(apply("{scheduling: {tolerations: [{kee: a}]}}").expect(2).err())
                .contains("kee");
        assertThat(lab.center("applied").get("ManagementCenter", "/metadata/generation"))
                .isEqualTo("1");
    }

    @Test
    void noFreeTextOfAManifestEntersAHistoryWhetherItIsStoredOrRejected() {
        String spec =
                "{jvm: {args: [-Dpassword=hunter2]}, annotations: {token: hunter2}, scheduling: {tolerations: [%s]}}";
        lab.startWorker(); // only one of the two has the key

        apply(spec.formatted(""), "--detach").expect(0);
        assertThat(apply(spec.formatted("{key: a, operator: hunter2}"))
                        .expect(2)
                        .err())
                .contains("tolerations[0].operator");
        assertThat(apply(spec.formatted("{misspelt: a}")).expect(2).err()).contains("misspelt");

        Center center = lab.center("applied");
        center.await("StatefulSet", set -> set.toString().contains("-Dpassword=hunter2"));
        assertThat(lab.allHistories("misspelt") + lab.workerLogs())
                .contains("StoreManagementCenter")
                .doesNotContain("hunter2", center.adminPassword());
    }

    @Test
    void podThatCannotStartFailsTheCommandUntilTheFileIsMended() {
        assertThat(apply("{version: nowhere}").expect(1).err()).contains("management-center:nowhere");
        apply("{}").expect(0);
    }

    @Test
    void withNoWorkerThatOptedInNothingIsLeftToRun() {
        assertThat(apply("{}", "--task-queue", lab.namespace).expect(4).err())
                .contains("dbops worker --management-centers");
    }

    private static Shell.Result apply(String spec, String... flags) {
        String manifest =
                "apiVersion: hazelcast.com/v1alpha1\nkind: ManagementCenter\nmetadata: {name: applied, namespace: %s}\nspec: %s\n";
        return lab.dbops(
                manifest.formatted(lab.namespace, spec),
                Stream.concat(Stream.of("apply", "-f", "-"), Stream.of(flags)).toArray(String[]::new));
    }
}
