package dev.dbops.engine.postgres.patroni;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.engine.postgres.patroni.PatroniFailover.Dcs;
import dev.dbops.engine.postgres.patroni.PatroniView.PatroniMember;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PatroniFailoverTest {
    private static final List<String> PODS = List.of("pg-0", "pg-1", "pg-2");

    @Test
    void walThatIsReceivedCountsAndALaterTimelineWins() throws IOException {
        Survivors found = PatroniFailover.survivors(
                PODS,
                List.of(standby(0, 1, 9000, 9000), standby(1, 2, 3000, 3000), standby(2, 2, 1000, 5048)),
                Map.of(),
                dcs("{}", "pg-2"));

        assertThat(found.members()).extracting(Survivor::name).containsExactly("pg-2", "pg-1", "pg-0");
        assertThat(found.members().get(0).lacks()).isEmpty();
        assertThat(found.members().get(1).lacks()).isEqualTo(Map.of("pg-2", "2.0 KiB of WAL"));
        assertThat(found.members().get(1).lag()).isEqualTo(Lag.Unit.BYTES.of(7));
        assertThat(found.unproven()).isNull();
    }

    @Test
    void aPrimaryThatStillStreamsOrLivesElsewhereIsAnObstacle() throws IOException {
        List<PatroniMember> standbys = List.of(standby(1, 1, 1, 1), standby(2, 1, 1, 1));

        assertThat(PatroniFailover.survivors(PODS, standbys, Map.of("pg-2", "pg-1.members"), dcs("{}", "pg-0")))
                .as("cascading")
                .matches(found -> found.obstacle() == null && found.unproven() != null);
        assertThat(PatroniFailover.survivors(PODS, standbys, Map.of("pg-2", "192.0.2.1"), dcs("{}", "pg-0"))
                        .obstacle())
                .contains("still receiving WAL");
        assertThat(PatroniFailover.survivors(PODS, standbys, Map.of(), dcs("{}", "pg-3"))
                        .obstacle())
                .contains("pg-3 is not one of these pods");
        assertThat(PatroniFailover.survivors(PODS, standbys, Map.of(), dcs("{'standby_cluster':{'host':'x'}}", "pg-0"))
                        .obstacle())
                .contains("standby cluster");
    }

    private static Dcs dcs(String config, String lastLeader) throws IOException {
        return new Dcs(
                json("{'members':[{'name':'pg-1','lag':7},{'name':'pg-2','lag':'unknown'}]}"),
                json(config),
                json("[[1,100,'reason','time','" + lastLeader + "']]"));
    }

    private static PatroniMember standby(int ordinal, int timeline, long replayed, long received) throws IOException {
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withName("pg-" + ordinal)
                .endMetadata()
                .build();
        return new PatroniMember(
                pod,
                json(
                        "{'state':'running','role':'replica','timeline':%d,'xlog':{'replayed_location':%d,'received_location':%d}}"
                                .formatted(timeline, replayed, received)),
                null);
    }

    private static JsonNode json(String text) throws IOException {
        return Payloads.json().readTree(text.replace('\'', '"'));
    }
}
