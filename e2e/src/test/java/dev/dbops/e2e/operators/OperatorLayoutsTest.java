package dev.dbops.e2e.operators;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.describe.Description;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Real databases in manifests of our own that have the operators' shapes. No operator runs. */
class OperatorLayoutsTest {
    private final Lab lab = new Lab();

    @AfterEach
    void removeTheNamespace() {
        lab.close();
    }

    @Test
    void zalando() {
        apply("patroni-common", "zalando");
        lab.ledger.addFlags("--host", "pg");

        awaitDescribed("pg", "Zalando", "pg patroni 2", "pg-pooler none 1");
        isRefused("pg", "spec.numberOfInstances", "spec.postgresql.parameters");
        switchesOverAndRestarts("pg");
    }

    @Test
    void crunchy() {
        apply("patroni-common", "crunchy");
        Stream.of("pg-main-b7xq", "pg-main-k2fd")
                .forEach(name ->
                        lab.apply(Lab.manifest("operators/crunchy-instance").replace("INSTANCE", name)));
        lab.ledger.addFlags("--host", "pg-ha");

        awaitDescribed("pg", "Crunchy", "pg-instances patroni 2", "pg-pgbouncer none 1", "pg-repo-host none 1");
        isRefused("pg", "spec.instances[].replicas", "spec.patroni.dynamicConfiguration");
        switchesOverAndRestarts("pg");
    }

    @Test
    void spotahome() {
        apply("redis-common", "spotahome");
        lab.ledger.addFlags("--host", "sentinels", "--master", "mymaster");

        awaitDescribed("cache", "spotahome", "redis sentinel 2", "sentinel sentinel 2");
        isRefused("cache", "spec.redis.replicas", "spec.redis.customConfig");
        switchesOverAndRestarts("cache");
    }

    @Test
    void otContainerKit() {
        apply("redis-common", "ot-container-kit");
        lab.ledger.addFlags("--host", "sentinels", "--master", "mymaster");

        awaitDescribed("cache", "OT-container-kit", "cache sentinel 3", "watch-sentinel sentinel 2");
        isRefused("cache", "spec.clusterSize", "spec.redisConfig");
        switchesOverAndRestarts("cache");
    }

    private void apply(String... manifests) {
        Stream.of(manifests).forEach(name -> lab.apply(Lab.manifest("operators/" + name)));
    }

    /** Each component is given as its name, its engine and its count. */
    private void awaitDescribed(String cluster, String platform, String... components) {
        Shell.eventually(() -> {
            Description described = lab.describe(cluster);
            assertThat(described.platform()).isEqualTo(platform);
            assertThat(described.components())
                    .allSatisfy(component -> assertThat(component.problem()).isNull())
                    .extracting(each -> each.name() + " " + each.engine() + " " + each.replicas())
                    .containsExactly(components);
        });
    }

    private void isRefused(String cluster, String countField, String settingsField) {
        assertThat(refusal("scale", cluster, "--replicas", "4")).contains(countField);
        assertThat(refusal("reconfigure", cluster, "--set", "port=1")).contains(settingsField);
        assertThat(refusal("stop", cluster)).contains("would undo the change");
        assertThat(lab.audit.writes()).isEmpty();
    }

    private String refusal(String... args) {
        List<String> command = lab.command(args);
        return lab.inProcess(command.subList(1, command.size())).expect(2).all();
    }

    private void switchesOverAndRestarts(String cluster) {
        String first = lab.primary(cluster);
        lab.ledger.losesNothing(cluster, "switchover", cluster);
        String second = lab.primary(cluster);
        assertThat(second).isNotEqualTo(first);

        List<String> before = members();
        lab.ledger.losesNothing(cluster, "restart", cluster);
        assertThat(members()).hasSameSizeAs(before).doesNotContainAnyElementsOf(before);
        assertThat(lab.primary(cluster)).isNotEqualTo(second);
        assertThat(Lab.API
                        .apps()
                        .deployments()
                        .inNamespace(lab.namespace)
                        .list()
                        .getItems())
                .as("Deployments, whose templates the operators would put back")
                .allMatch(deployment -> deployment.getMetadata().getGeneration() == 1);
    }

    /** The UIDs of the workloads' pods. */
    private List<String> members() {
        return Lab.API.pods().inNamespace(lab.namespace).list().getItems().stream()
                .filter(pod -> !pod.getMetadata().getOwnerReferences().isEmpty() && !Pods.terminating(pod))
                .map(pod -> pod.getMetadata().getUid())
                .toList();
    }
}
