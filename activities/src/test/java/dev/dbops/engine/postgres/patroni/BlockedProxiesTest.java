package dev.dbops.engine.postgres.patroni;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.sun.net.httpserver.HttpServer;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.postgres.patroni.PatroniApi.BlockedProxies;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.PodShell;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BlockedProxiesTest {
    private static final ClusterRef PG = new ClusterRef("firewalled", "pg");

    @Test
    void aLaterActivityDoesNotWaitForASilentProxyAgain() throws IOException {
        AtomicInteger asked = new AtomicInteger();
        HttpServer silent = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        silent.createContext("/", exchange -> asked.incrementAndGet());
        silent.start();
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl("http://127.0.0.1:" + silent.getAddress().getPort())
                .build();
        PodShell patroni = (pod, container, command, input, limit) -> new PodShell.Result(0, "200\n{\"a\":1}", "");
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withNamespace(PG.namespace())
                .withName("pg-0")
                .endMetadata()
                .build();
        try (Kubernetes kubernetes = new Kubernetes(Kubernetes.builder(config).build(), patroni)) {
            for (int activity = 0; activity < 3; activity++) {
                PatroniApi api =
                        new PatroniApi(new ContainerBuilder().withName("pg").build());
                assertThat(api.read(
                                new ComponentState(
                                        kubernetes, PG, "pg", null, null, null, null, null, null, null, null),
                                pod,
                                "/health"))
                        .hasToString("{\"a\":1}");
            }
        } finally {
            silent.stop(0);
        }
        assertThat(asked).hasValue(1);
    }

    @Test
    void aQuickRefusalIsNotRememberedAndASilenceNotForEver() {
        AtomicLong nanos = new AtomicLong();
        BlockedProxies blocked = new BlockedProxies(new Ticker() {
            @Override
            public long read() {
                return nanos.get();
            }
        });

        blocked.failed(PG, Duration.ofMillis(50));
        assertThat(blocked.contains(PG)).isFalse();
        blocked.failed(PG, Duration.ofSeconds(8));
        assertThat(blocked.contains(PG)).isTrue();
        assertThat(blocked.contains(new ClusterRef("open", "pg"))).isFalse();
        nanos.set(Duration.ofMinutes(11).toNanos());
        assertThat(blocked.contains(PG)).isFalse();
    }
}
