package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Workloads that have the label "release" in place of the instance label. */
class ReleaseLabelTest extends SimulatedTest {
    private final StatefulSet server = Manifests.database("", "server", 2);
    private final Deployment proxy = Manifests.proxy("", "proxy", 1);

    ReleaseLabelTest() {
        namespace.create(Manifests.configuration("server"));
    }

    @Test
    void whatHelmInstalledAsOneReleaseIsOneCluster() {
        namespace.create(
                installed(server, "ha", "ha"),
                installed(proxy, "ha", "ha"),
                installed(Manifests.proxy("", "exporter", 1), "ha", "another"));

        assertThat(components("ha")).containsExactly("proxy", "server");
        assertThat(refuse("restart typo")).contains("clusters there: exporter, ha");
        assertThat(fleet("release=ha")).containsExactly("exporter", "ha");
    }

    @Test
    void aRenderedReleaseIsKnownByItsNamesOrItsSelector() {
        server.getSpec().getSelector().getMatchLabels().put("release", "ha");
        server.getSpec().getTemplate().getMetadata().getLabels().put("release", "ha");
        labelled(server, "ha").getMetadata().getLabels().put("heritage", "Helm");
        namespace.create(server, labelled(Manifests.proxy("", "ha-proxy", 1), "ha"), labelled(proxy, "ha"));

        assertThat(components("ha")).containsExactly("ha-proxy", "server");
    }

    @Test
    void aLabelThatUnrelatedWorkloadsShareGroupsNothing() {
        namespace.create(labelled(server, "prometheus"));
        assertThat(components("prometheus")).containsExactly("server");

        namespace.create(labelled(proxy, "prometheus"));

        assertThat(refuse("stop prometheus")).contains("server, proxy", "nothing shows that they are one Helm release");
        assertThat(fleet("release=prometheus")).containsExactly("proxy", "server");
    }

    @Test
    void aNameThatMeansOtherWorkloadsKeepsItsMeaning() {
        namespace.create(installed(server, "shop", "shop"), Manifests.proxy("shop", "web", 1));

        assertThat(components("shop")).containsExactly("web");
        assertThat(fleet("release=shop")).containsExactly("server");
    }

    @Test
    void aWorkloadStillAnswersToItsOwnNameAndWaitsForItsRelease() {
        namespace.create(installed(server, "ha", "ha"), installed(proxy, "ha", "ha"));
        namespace.hold("job");

        String first = detach("switchover ha");
        String second = detach("scale server --replicas 3");
        String third = detach("stop proxy");

        awaitMessage(second, "waiting behind " + first);
        awaitMessage(third, "waiting behind " + first + " and 1 more");
        namespace.release("job");
        List.of(first, second, third).forEach(id -> watch(id, 0));
        assertThat(namespace.get(StatefulSet.class, "server").getSpec().getReplicas())
                .isEqualTo(3);
        assertThat(namespace.all(Lease.class)).isEmpty();
    }

    @Test
    void aWorkloadsOwnNameEscapesNoApprovalOrWindowOfItsRelease() {
        proxy.getMetadata().getAnnotations().put("dbops.dev/approval", "start");
        proxy.getMetadata().getAnnotations().put("dbops.dev/window", "never");
        namespace.create(installed(server, "ha", "ha"), installed(proxy, "ha", "ha"));

        assertThat(refuse("restart server --dry-run")).contains("fix the annotation dbops.dev/window");
        String id = detach("restart server --now");
        awaitMessage(id, "waiting for approval");
        SANDBOX.dbops("cancel", id);
    }

    @Test
    void aConfigMapThatTheReleaseSharesIsItsOwn() {
        proxy.getSpec()
                .getTemplate()
                .getSpec()
                .setVolumes(server.getSpec().getTemplate().getSpec().getVolumes());
        namespace.create(installed(server, "ha", "ha"), installed(proxy, "ha", "ha"));

        for (String name : List.of("ha", "server")) {
            assertThat(succeed("reconfigure " + name + " --set log_level=debug --dry-run")
                            .warnings())
                    .anyMatch(line -> line.startsWith("proxy mounts ConfigMap server too"));
        }
    }

    private List<String> components(String cluster) {
        return texts(dbops("describe " + cluster).json().get("components"), "name");
    }

    private List<String> fleet(String selector) {
        return texts(dbops("fleet restart --dry-run -l " + selector).json().get("clusters"), "cluster");
    }

    private static List<String> texts(JsonNode items, String field) {
        return items.valueStream().map(item -> item.get(field).asText()).toList();
    }

    private static HasMetadata labelled(HasMetadata workload, String release) {
        workload.getMetadata().setLabels(new HashMap<>(Map.of("release", release)));
        return workload;
    }

    private static HasMetadata installed(HasMetadata workload, String label, String release) {
        workload.getMetadata().getAnnotations().put("meta.helm.sh/release-name", release);
        return labelled(workload, label);
    }
}
