package dev.dbops.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentSpec;
import dev.dbops.container.Containers;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecognitionTest {
    @Test
    void redisNeedsSentinelsSomewhereInItsCluster() {
        ComponentSpec redis = component(container("redis:7", "redis-server", "--replicaof", "redis-sentinel", "6379"));
        ComponentSpec sentinels = component(container("redis:7", "redis-server", "/data/sentinel.conf", "--sentinel"));
        List<ComponentSpec> both = List.of(redis, sentinels);

        assertThat(Engines.recognise(redis, List.of(redis)).name()).isEqualTo("none");
        assertThat(Engines.recognise(redis, both).topology()).isEqualTo(Topology.PRIMARY_AND_REPLICAS);
        assertThat(Engines.recognise(sentinels, both).topology()).isEqualTo(Topology.LEADERLESS);
    }

    @Test
    void aClientOfEtcdIsNotEtcd() {
        assertThat(engineOf(container("tools:1", "sh", "-c", "set -a\nexec etcd --name a")))
                .isEqualTo("etcd");
        assertThat(engineOf(container("quay.io/coreos/etcd:v3.5", "/usr/local/bin/etcd")))
                .isEqualTo("etcd");
        assertThat(engineOf(container("app:1", "app", "--store", "etcd", "--verbose")))
                .isEqualTo("none");
        assertThat(engineOf(container("etcd:3", "etcd", "grpc-proxy", "start"))).isEqualTo("none");
    }

    @Test
    void aScriptThatOnlyMentionsADatabaseIsNone() {
        for (String name : List.of("patroni", "etcd", "redis-sentinel", "redis-server --sentinel")) {
            assertThat(engineOf(container("tools:1", "sh", "-c", "exec " + name + " /a.conf")))
                    .isNotEqualTo("none");
            assertThat(engineOf(container("tools:1", "sh", "-c", "echo 'first; " + name + " /a.conf'; sleep 9")))
                    .isEqualTo("none");
        }
    }

    @Test
    void mongodbAndMysqlAreKnownByTheirOfficialImagesButNotWhereThoseOnlyServeAsTools() {
        assertThat(engineOf(container("mongo:8.0"))).isEqualTo("mongodb");
        assertThat(engineOf(container("mysql:8.4"))).isEqualTo("mysql");
        assertThat(engineOf(container("container-registry.oracle.com/mysql/community-server:8.4")))
                .isEqualTo("mysql");
        assertThat(engineOf(container("own:1", "docker-entrypoint.sh", "mysqld", "--server-id=1")))
                .isEqualTo("mysql");
        assertThat(engineOf(container("mysql:8.4", "sleep", "infinity"))).isEqualTo("none");
        assertThat(engineOf(container("mongo:8.0", "sh", "-c", "mongodump --archive=/a")))
                .isEqualTo("none");
    }

    @Test
    void aFlagIsReadHoweverItIsWritten() {
        assertThat(Containers.flag(container("x", "a", "--port=1"), "--port")).contains("1");
        assertThat(Containers.flag(container("x", "a --tls-port 2 --port '3'"), "--port"))
                .contains("3");
        assertThat(Containers.flag(container("x", "a --pass \"$(cat /p)\" b"), "--pass"))
                .contains("$(cat /p)");
        assertThat(Containers.flag(container("x", "a --portal 1"), "--port")).isEmpty();
    }

    private static String engineOf(Container container) {
        return Engines.recognise(component(container), List.of(component(container)))
                .name();
    }

    private static Container container(String image, String... command) {
        return new ContainerBuilder()
                .withName("main")
                .withImage(image)
                .withCommand(command)
                .build();
    }

    private static ComponentSpec component(Container container) {
        Pod resource =
                new PodBuilder().withNewMetadata().withName("db").endMetadata().build();
        return new ComponentSpec(
                "db", resource, new PodSpecBuilder().withContainers(container).build(), new LabelSelector());
    }
}
