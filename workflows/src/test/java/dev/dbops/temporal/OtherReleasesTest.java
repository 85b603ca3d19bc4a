package dev.dbops.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.restart.RestartRequest;
import dev.dbops.stop.StopRequest;
import io.temporal.api.common.v1.Payload;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Workers of two releases share a task queue during an upgrade, and read what the other wrote. */
class OtherReleasesTest {
    @Test
    void valuesThatALaterReleaseAddedAreReadAsTheCautiousOneOrLeftOut() throws IOException {
        Cluster cluster = Payloads.json().readValue("""
                {"availability": {"state": "running", "allows": ["Restart", "Teleport"]},
                 "components": [{"name": "db", "database": {"topology": "RING"},
                   "workload": {"traits": ["RECREATES", "SINGS"], "heldRollout": {"field": "colour"}},
                   "members": [{"name": "db-0", "role": "observer", "health": "GLOWING"}]}]}""", Cluster.class);
        Component db = cluster.component("db");

        assertThat(cluster.availability().obstacleTo(Availability.Need.RUNNING)).isEmpty();
        assertThat(Payloads.json().readValue("\"Resize\"", Availability.Need.class))
                .isEqualTo(Availability.Need.RUNNING);
        assertThat(db.workload().traits()).containsExactly(Workload.Trait.RECREATES);
        assertThat(db.database().topology()).isEqualTo(Topology.ROLE_BLIND);
        assertThat(db.members().get(0).health()).isEqualTo(Health.UNKNOWN);
        assertThat(db.members().get(0).role()).isEqualTo(Role.UNKNOWN);
    }

    @Test
    void aRequestThatAcceptsNothingHasNoFieldThatFormat1WouldRefuse() {
        assertThat(Payloads.json().valueToTree(Options.DEFAULT).has("accept")).isFalse();
        assertThat(Payloads.json()
                        .valueToTree(Options.DEFAULT.withAccept(List.of("data-loss")))
                        .has("accept"))
                .isTrue();
    }

    @Test
    void norHasARestartOfEveryMember() {
        RestartRequest request = new RestartRequest(Target.of("default", "db"), Options.DEFAULT);

        assertThat(Payloads.json().valueToTree(request).has("members")).isFalse();
    }

    @Test
    void aNullInARequestsListIsStillRefused() {
        Payload request = Payloads.converter()
                .toPayload(Map.of("target", Map.of("cluster", "db", "components", Arrays.asList((String) null))))
                .orElseThrow();

        assertThatThrownBy(() -> Payloads.converter().fromPayload(request, StopRequest.class, StopRequest.class))
                .hasMessageContaining("no component is named");
    }
}
