package dev.dbops.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.stop.StopRequest;
import io.temporal.api.common.v1.Payload;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What another release stored can be read: an earlier one after an upgrade, and a later one after a rollback. */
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
    void aSnapshotThatAnEarlierReleaseStoredLosesNothing() {
        Payload stored = Payloads.converter().toPayload("").orElseThrow().toBuilder()
                .setData(ByteString.copyFromUtf8("""
        {"availability": {"state": "updating", "allows": ["Reconfigure", "Expand"]},
         "components": [{"name": "db",
           "database": {"topology": "QUORUM", "volatileData": "no volume", "handoverObstacle": "no Job", "restartObstacle": "no quorum"},
           "workload": {"traits": ["OPERATED"], "operatorTraits": ["ROLLS_REPLICAS"]},
           "members": [{"name": "db-0", "lagBytes": 24}]}]}"""))
                .build();

        Cluster cluster = Payloads.converter().fromPayload(stored, Cluster.class, Cluster.class);

        Component db = cluster.component("db");
        assertThat(cluster.availability().allows()).containsOnly(Availability.Need.RUNNING_OR_UPDATING);
        assertThat(db.database().limitations())
                .isEqualTo(Map.of(
                        Limitation.VOLATILE_DATA,
                        "no volume",
                        Limitation.NO_HANDOVER,
                        "no Job",
                        Limitation.NO_SPARE_MEMBER,
                        "no quorum"));
        assertThat(db.workload().traits()).containsOnly(Workload.Trait.OPERATED, Workload.Trait.ROLLS_REPLICAS);
        assertThat(db.members().get(0).lag()).isEqualTo(Lag.Unit.BYTES.of(24));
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
