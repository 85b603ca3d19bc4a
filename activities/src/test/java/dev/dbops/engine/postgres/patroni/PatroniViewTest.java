package dev.dbops.engine.postgres.patroni;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.engine.postgres.patroni.PatroniView.PatroniMember;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatroniViewTest {
    private static final String PRIMARY =
            "{'state':'running','role':'master','xlog':{'location':9000000},'replication':[{'application_name':'pg-1','state':'streaming'}]}";
    private static final String REPLICA =
            "{'state':'running','role':'replica','xlog':{'received_location':9000000,'replayed_location':%d}%s}";

    @Test
    void lagCountsWhatIsReplayedAndAReplicaFollowsOnlyIfSomeoneStreamsToIt() throws IOException {
        DatabaseState reading = read(
                member(0, "master", PRIMARY),
                member(1, "replica", REPLICA.formatted(1000000, "")),
                member(2, "replica", REPLICA.formatted(9000000, "")));

        assertThat(reading.members().get("pg-1")).isEqualTo(MemberState.following(Lag.Unit.BYTES.of(8000000)));
        assertThat(reading.members().get("pg-2").health()).isEqualTo(Health.AILING);
        assertThat(reading.doubts()).isEmpty();
    }

    @Test
    void aCascadingReplicaFollows() throws IOException {
        String relay = REPLICA.formatted(9000000, ",'replication':[{'application_name':'pg-2','state':'streaming'}]");

        assertThat(read(
                                member(0, "master", PRIMARY),
                                member(1, "replica", relay),
                                member(2, "replica", REPLICA.formatted(9000000, "")))
                        .members()
                        .get("pg-2")
                        .health())
                .isEqualTo(Health.HEALTHY);
    }

    @Test
    void labelsThatContradictTheDatabaseAndAPausedPatroniAreDoubts() throws IOException {
        assertThat(read(member(0, "replica", PRIMARY), member(1, "master", REPLICA.formatted(9000000, "")))
                        .doubts())
                .hasSize(2);
        assertThat(read(member(0, "master", PRIMARY), member(1, "replica", REPLICA.formatted(9000000, ",'pause':true")))
                        .doubts())
                .singleElement()
                .asString()
                .contains("paused");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                ",'tags':{'failover_priority':0} | failover_priority 0",
                ",'tags':{'nofailover':'on'} | nofailover",
                ",'watchdog_failed':true | watchdog",
                ",'tags':{'nostream':true} | nostream"
            })
    void aReplicaThatPatroniWouldNotPromoteIsHealthyButNoCandidate(String extra, String reason) throws IOException {
        MemberState report = read(member(0, "master", PRIMARY), member(1, "replica", REPLICA.formatted(9000000, extra)))
                .members()
                .get("pg-1");

        assertThat(report.health()).isEqualTo(Health.HEALTHY);
        assertThat(report.ineligible()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource({"nosync, false", "noloadbalance, true"})
    void anAsynchronousStandbyIsWaitedForOnlyIfPatroniMayMakeItSynchronous(String tag, boolean waitedFor)
            throws IOException {
        List<PatroniMember> members = List.of(
                member(0, "master", PRIMARY),
                member(1, "replica", REPLICA.formatted(9000000, ",'tags':{'" + tag + "':true}")));

        MemberState report = new PatroniView(members, "role", Optional.of(Set.of()), Set.of())
                .reading()
                .members()
                .get("pg-1");

        assertThat(report.ineligible()).contains("asynchronous");
        assertThat(report.eligibleSoon()).isEqualTo(waitedFor);
    }

    @Test
    void aNostreamReplicaNeedNotStream() throws IOException {
        assertThat(read(
                                member(0, "master", PRIMARY),
                                member(2, "replica", REPLICA.formatted(1, ",'tags':{'nostream':true}")))
                        .members()
                        .get("pg-2")
                        .health())
                .isEqualTo(Health.HEALTHY);
    }

    @Test
    void aStandbyClusterIsNotInSynchronousModeWhateverItsSettingSays() throws IOException {
        assertThat(PatroniSurvey.synchronous(Payloads.json().readTree("{\"synchronous_mode\":true}")))
                .isTrue();
        assertThat(PatroniSurvey.synchronous(
                        Payloads.json().readTree("{\"synchronous_mode\":true,\"standby_cluster\":{\"host\":\"a\"}}")))
                .isFalse();
    }

    @Test
    void aMemberThatIsStartingIsDownOnlyIfAnotherLeads() throws IOException {
        PatroniMember starting = member(1, "replica", "{'state':'starting'}");

        assertThat(read(starting).members().get("pg-1").health()).isEqualTo(Health.UNKNOWN);
        assertThat(read(member(0, "master", PRIMARY), starting)
                        .members()
                        .get("pg-1")
                        .health())
                .isEqualTo(Health.DOWN);
    }

    private static DatabaseState read(PatroniMember... members) {
        return new PatroniView(List.of(members), "role", Optional.empty(), Set.of()).reading();
    }

    private static PatroniMember member(int ordinal, String label, String json) throws IOException {
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withName("pg-" + ordinal)
                .addToLabels("role", label)
                .endMetadata()
                .build();
        return new PatroniMember(pod, Payloads.json().readTree(json.replace('\'', '"')), null);
    }
}
