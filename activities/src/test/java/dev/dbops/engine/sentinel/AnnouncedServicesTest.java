package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.FakeContainer;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnnouncedServicesTest {
    private static final List<Service> SERVICES = IntStream.range(0, 3)
            .mapToObj(index -> new ServiceBuilder()
                    .withNewMetadata()
                    .withName("announce-" + index)
                    .endMetadata()
                    .withNewSpec()
                    .withClusterIP("10.96.0." + index)
                    .addToSelector("statefulset.kubernetes.io/pod-name", "db-" + index)
                    .endSpec()
                    .build())
            .toList();

    @ParameterizedTest
    @ValueSource(strings = {"10.96.0.0", "announce-0.shop.svc"})
    void aNewMemberNeedsAServiceWhereTheOthersAnnounceOne(String address) {
        AnnouncedServices announcing = new AnnouncedServices(List.of(announcing(address)), SERVICES);

        assertThat(announcing.obstacle(List.of("db-2"))).isEmpty();
        assertThat(announcing.obstacle(List.of("db-2", "db-3")).orElseThrow().reason())
                .contains("db-0 announces announce-0", "none for db-3,", "the chart's values");
    }

    @Test
    void servicesThatNoMemberAnnouncesAreNotNeeded() {
        Server server = announcing("db-0.members.shop.svc");

        assertThat(server.announcesAnotherAddress()).isFalse();
        assertThat(new AnnouncedServices(List.of(server), SERVICES).obstacle(List.of("db-3")))
                .isEmpty();
    }

    private static Server announcing(String address) {
        return Server.parse(
                new PodBuilder(FakeContainer.POD).withNewStatus().endStatus().build(),
                "@info\nrole:master\n@config\n\"replica-announce-ip\",\"" + address + "\"\n");
    }
}
