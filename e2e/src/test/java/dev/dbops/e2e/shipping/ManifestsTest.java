package dev.dbops.e2e.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Digests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The chart and the Compose file as their tools read them. Nothing is installed. */
@Tag("core")
class ManifestsTest {
    private static final String REQUIRED = "image.repository=lab.local/dbops";
    private static final String ALL = ",allNamespaces=true";
    private static final String EVERYTHING =
            "namespaces={default},kubeblocks.enabled=true,managementCenters.enabled=true,"
                    + "temporal.apiKey.secretName=key,temporal.tls.caSecretName=ca,temporal.tls.clientSecretName=client,"
                    + "temporal.address=temporal:7233,webhook.secretName=webhook,"
                    + "temporal.tls.serverName=temporal,nodeSelector.disk=ssd,podLabels.team=data,priorityClassName=high";

    @Test
    void chartPassesLintAndTheApiServersValidation() {
        for (String settings : List.of(REQUIRED + ALL, REQUIRED + "," + EVERYTHING)) {
            Shell.run("helm", "lint", "--strict", "../deploy/chart", "--set", settings)
                    .expect(0);
            Shell.run(
                            Map.of(),
                            template(settings).expect(0).out(),
                            List.of("kubectl", "create", "--dry-run=server", "--validate=strict", "-f", "-"))
                    .expect(0);
        }
    }

    @Test
    void namespacesMustBeNamedOrAllAskedFor() {
        for (String settings : List.of("", ",namespaces=null", ",allNamespaces=false", ",rbac.create=false")) {
            assertThat(template(REQUIRED + settings).expect(1).err()).contains("namespaces={", "allNamespaces=true");
        }
        assertThat(template(REQUIRED + ALL + ",namespaces={a}").expect(1).err()).contains("both set");
    }

    @Test
    void allNamespacesGetsAClusterRoleWithoutKubeBlocksAndManagementCenter() {
        String rendered = template(REQUIRED + ALL).expect(0).out();

        assertThat(rendered)
                .contains("kind: ClusterRole\n", "pods/eviction", "storageclasses")
                .doesNotContain(
                        "kind: Role\nmetadata:\n  name: dbops:",
                        "kubeblocks.io",
                        "hazelcast.com",
                        "--namespaces",
                        "TEMPORAL_TLS");
    }

    @Test
    void listedNamespacesGetRolesAndTheWorkerGetsLittleElse() {
        String rendered = template(REQUIRED + ",namespaces={a,b}").expect(0).out();
        List<HasMetadata> objects = Lab.API.getKubernetesSerialization().unmarshal(rendered);
        List<HasMetadata> workers = objects.stream()
                .filter(object -> object.getMetadata().getName().startsWith("dbops:"))
                .toList();

        assertThat(rendered).contains("--namespaces=a,b");
        assertThat(workers)
                .filteredOn(object -> object.getKind().equals("Role"))
                .extracting(role -> role.getMetadata().getNamespace())
                .containsExactly("a", "b");
        assertThat(workers)
                .filteredOn(object -> object.getKind().equals("ClusterRole"))
                .flatExtracting("rules")
                .flatExtracting("resources")
                .containsExactly("operations", "operations/status", "subjectaccessreviews", "logins", "storageclasses");
        assertThat(template(
                                REQUIRED
                                        + ",namespaces={a},rbac.storageClasses=false,operations.enabled=false,temporal.address=temporal:7233")
                        .expect(0)
                        .out())
                .doesNotContain("ClusterRole", "WebhookConfiguration");
    }

    @Test
    void temporalRunsBesideOneWorkerUnlessItsAddressIsGiven() {
        assertThat(template(REQUIRED + ALL).expect(0).out())
                .contains("kind: StatefulSet", "replicas: 1", "--ip=127.0.0.1", "--require-operations");
        assertThat(template(REQUIRED + ALL + ",temporal.address=temporal:7233")
                        .expect(0)
                        .out())
                .contains("kind: Deployment", "replicas: 2")
                .doesNotContain("start-dev", "--require-operations");
        assertThat(template(REQUIRED + ALL + ",replicas=2").expect(1).err())
                .contains("set temporal.address to run several workers");
        assertThat(template(REQUIRED + ALL + ",operations.enabled=false")
                        .expect(1)
                        .err())
                .contains("needs temporal.address");
    }

    @Test
    void misspeltOrMissingValueIsRefusedRatherThanGrantingEveryNamespace() {
        assertThat(template(REQUIRED + ",namespace=shop").expect(1).err()).contains("namespace");
        assertThat(template("namespaces={a}").expect(1).err()).contains("image.repository is required");
    }

    @Test
    void withACertificateOfOnesOwnTheEvictionWebhooksPathIsNotDerivedFromAnythingPublic() {
        String own = REQUIRED + ALL + ",operations.tls.secretName=own,operations.tls.caBundle=public";
        assertThat(template(own).expect(1).err()).contains("operations.tls.evictionToken");

        String token = "0123456789abcdef".repeat(2);
        assertThat(template(own + ",operations.tls.evictionToken=" + token)
                        .expect(0)
                        .out())
                .contains("path: /evict/" + Digests.sha256(token) + "}");
    }

    @Test
    void composePinsEachImageAndPublishesOnLoopbackOnly() {
        JsonNode services = Shell.run("docker-compose", "-f", "../docker-compose.yml", "config", "--format", "json")
                .expect(0)
                .json()
                .path("services");

        assertThat(services.findValuesAsText("image")).hasSize(6).allMatch(image -> image.matches(".*:\\d+(\\.\\d+)+"));
        assertThat(services.findValues("ports"))
                .hasSize(2)
                .allSatisfy(ports -> assertThat(ports.valueStream()
                                .map(port -> port.path("host_ip").asText()))
                        .containsOnly("127.0.0.1"));
        assertThat(services.findParents("restart")).hasSize(4).allMatch(service -> service.has("healthcheck"));
    }

    @Test
    void chartAndComposeNameThisVersion() throws IOException {
        String version = Pattern.compile("<version>(.*)</version>")
                .matcher(Files.readString(Shell.ROOT.resolve("pom.xml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        assertThat(template(REQUIRED + ALL).out()).contains("lab.local/dbops:" + version);
        assertThat(Shell.ROOT.resolve("docker-compose.yml")).content().contains("dbops-worker:" + version);
    }

    private static Shell.Result template(String settings) {
        return Shell.run(
                "helm", "template", "dbops", "../deploy/chart", "--set", "taskQueue=dbops-not-installed," + settings);
    }
}
