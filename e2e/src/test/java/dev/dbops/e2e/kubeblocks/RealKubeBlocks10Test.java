package dev.dbops.e2e.kubeblocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * KubeBlocks' own Redis add-on (cache) under the real controller, agent and reloader of 1.0, with a client writing. A
 * second cluster (shop) has a definition of ours, in which dbops recognises no database.
 */
class RealKubeBlocks10Test {
    private static final String REDIS = "cache --component redis";

    private static RealKubeBlocks real;
    private static Lab lab;

    @BeforeAll
    static void deploy() throws IOException {
        real = new RealKubeBlocks("1.0");
        lab = real.lab;
        real.startWithAgent();
        String values =
                Shell.ROOT.resolve("e2e/kubeblocks/redis-addon-values.yaml").toString();
        lab.apply(Shell.run(
                        "helm",
                        "template",
                        "redis",
                        real.folder.resolve("redis").toString(),
                        "-n",
                        lab.namespace,
                        "-f",
                        values)
                .expect(0)
                .out());
        real.apply("redis-addon-cluster");
        real.awaitRunning("cache");
        lab.ledger.addFlags(
                "--host", "cache-redis-sentinel-{}.cache-redis-sentinel-headless", "--master", "cache-redis");
        lab.ledger.addFlags("--password", password("redis"), "--sentinel-password", password("redis-sentinel"));
    }

    @BeforeEach
    void awaitHealth() {
        real.awaitRunning("cache");
    }

    @AfterAll
    static void tearDown() {
        if (real != null) {
            real.close();
        }
    }

    @Test
    void anUpgradeWaitsForApprovalBeforeThePrimary() {
        String primary = lab.primary("cache");
        JsonNode before = real.cluster("cache");

        real.losesNothing("cache", "upgrade", () -> {
            String id = real.succeed("upgrade " + REDIS + " --service-version 7.0.2 --approval primary --detach");
            Shell.eventually(() -> assertThat(lab.status(id).awaitsApproval())
                    .as("%s", lab.status(id))
                    .isTrue());
            assertThat(images())
                    .allSatisfy((pod, image) -> assertThat(image).endsWith(pod.equals(primary) ? ":1" : ":2"));
            lab.inProcess(List.of("approve", id, "--by", "ana")).expect(0);
            lab.inProcess(List.of("watch", id)).expect(0);
        });

        assertThat(images().values()).containsExactly("lab.local/redis:2", "lab.local/redis:2");
        before.withObject("/spec/componentSpecs/0").put("serviceVersion", "7.0.2");
        assertThat(real.cluster("cache").path("spec")).isEqualTo(before.path("spec"));
    }

    @Test
    void aDynamicSettingIsCheckedByRedisReloadedAndReadBack() {
        Map<String, String> before = lab.uids("cache");

        assertThat(real.dbops(2, "reconfigure " + REDIS + " --set maxmemory-policy=oldest"))
                .contains("Redis rejected maxmemory-policy");
        real.losesNothing(
                "cache",
                "reload",
                () -> assertThat(real.dbops(0, "reconfigure " + REDIS + " --set maxmemory-policy=noeviction"))
                        .contains("reads the new values back from Redis"));

        assertThat(lab.uids("cache")).isEqualTo(before);
        assertThat(settings("maxmemory-policy")).containsExactly("noeviction", "noeviction");
    }

    @Test
    void aStaticSettingRestartsThePrimaryLastAfterASwitchover() {
        String primary = lab.primary("cache");

        real.losesNothing(
                "cache", "static setting", () -> real.succeed("reconfigure " + REDIS + " --set databases=20"));

        assertThat(settings("databases")).containsExactly("20", "20");
        assertThat(lab.audit.writes())
                .filteredOn(write -> write.contains("eviction"))
                .last()
                .isEqualTo("create pods/eviction " + primary);
        assertThat(real.cluster("cache").toString()).doesNotContain("OnDelete", "held-rollout");
    }

    @Test
    void theSentinelsRestartOneAtATimeOnceTheyAreInTouch() {
        Map<String, String> before = lab.uids("cache");

        real.losesNothing(
                "cache",
                "restart of the Sentinels",
                () -> assertThat(real.dbops(0, "restart cache --component redis-sentinel"))
                        .doesNotContain("role-blind"));

        assertThat(lab.uids("cache"))
                .hasSize(5)
                .allSatisfy(
                        (pod, uid) -> assertThat(uid.equals(before.get(pod))).isEqualTo(!pod.contains("sentinel")));
    }

    @Test
    void thePrimaryIsTakenOfflineByNameAndComesBack() {
        String primary = lab.primary("cache");

        real.losesNothing("cache", "offline and online", () -> {
            String id = real.succeed("scale " + REDIS + " --offline " + primary);
            assertThat(images()).hasSize(1).doesNotContainKey(primary);
            real.undo(id);
        });

        assertThat(images()).containsOnlyKeys("cache-redis-0", "cache-redis-1");
        assertThat(real.cluster("cache").at("/spec/componentSpecs/0").has("offlineInstances"))
                .isFalse();
    }

    @Test
    void aLoadBalancerCountsOnlyOnceItHasAnAddress() {
        String expose = "expose " + REDIS + " --name vpc --type LoadBalancer";
        assertThat(real.dbops(1, expose + " --member-timeout 20s")).contains("has no address from a load balancer");
        assertThat(lab.kubectl("get", "services", "-o", "name")).doesNotContain("cache-redis-vpc");

        String id = real.succeed(expose + " --detach");
        lab.kubectl("wait", "--for=create", "service/cache-redis-vpc", "--timeout=2m");
        lab.kubectl(
                "patch",
                "service",
                "cache-redis-vpc",
                "--subresource=status",
                "--type=merge",
                "-p",
                "{\"status\": {\"loadBalancer\": {\"ingress\": [{\"hostname\": \"db.example\"}]}}}");
        assertThat(lab.inProcess(List.of("watch", id)).expect(0).all()).contains("is at db.example (port 6379)");

        real.undo(id);
        assertThat(real.cluster("cache").path("spec").has("services")).isFalse();
    }

    @Test
    void whatKubeBlocksWritesBackIntoAnEntryIsNotTakenForAnotherWriter() throws IOException {
        Path manifest = Files.writeString(Files.createTempFile("expose", ".yaml"), """
                apiVersion: operations.kubeblocks.io/v1alpha1
                kind: OpsRequest
                metadata: {name: first}
                spec:
                  clusterName: cache
                  type: Expose
                  force: true
                  expose:
                    - componentName: redis
                      switch: Enable
                      services: [{name: first, serviceType: NodePort, podSelector: {apps.kubeblocks.io/pod-name: cache-redis-0}}]
                """);
        assertThat(real.dbops(0, "apply -f " + manifest)).contains("cache-redis-first is at each node");
        Files.delete(manifest);

        real.succeed("expose " + REDIS + " --name first --type ClusterIP");
        real.undo(real.succeed("expose " + REDIS + " --name first --remove"));
        assertThat(lab.kubectl("get", "service", "cache-redis-first", "-o", "jsonpath={.spec.type} {.spec.selector}"))
                .contains("ClusterIP", "cache-redis-0");
        real.succeed("expose " + REDIS + " --name first --remove");
    }

    @Test
    void aFleetSwitchesOverWithAndWithoutTheAgentByEitherRoute() {
        real.apply("definition-1.0");
        real.apply("cluster-1.0");
        real.awaitRunning("shop");
        String cache = lab.primary("cache");
        String shop = lab.primary("shop");

        real.losesNothing("cache", "fleet switchover", () -> real.dbops(0, "fleet switchover -l team=shop"));

        assertThat(lab.primary("cache")).isNotEqualTo(cache);
        assertThat(lab.primary("shop")).isNotEqualTo(shop);
        assertThat(lab.audit.writes()).noneMatch(write -> write.contains("pods/proxy"));

        Runnable giveBack = real.forbid("pods/portforward");
        real.succeed("switchover shop");
        assertThat(lab.primary("shop")).isEqualTo(shop);

        real.forbid("pods/proxy");
        assertThat(real.dbops(1, "switchover shop"))
                .contains("pods/portforward is forbidden", "pods/proxy is forbidden");
        giveBack.run();
        lab.kubectl("delete", "clusters.apps.kubeblocks.io", "shop", "--wait=false");
    }

    private static Map<String, String> images() {
        return lab.pods("cache").stream()
                .filter(pod -> Pods.name(pod).matches("cache-redis-\\d"))
                .collect(Collectors.toMap(
                        Pods::name, pod -> pod.getSpec().getContainers().get(0).getImage()));
    }

    private static List<String> settings(String name) {
        return images().keySet().stream()
                .map(pod -> lab.exec(
                        pod, "REDISCLI_AUTH=$REDIS_DEFAULT_PASSWORD redis-cli config get " + name + " | tail -1"))
                .toList();
    }

    private static String password(String component) {
        String encoded = lab.kubectl(
                "get", "secret", "cache-" + component + "-account-default", "-o", "jsonpath={.data.password}");
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }
}
