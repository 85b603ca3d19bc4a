package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Versions;
import dev.dbops.engine.FakeContainer;
import dev.dbops.spi.DataCheck;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EtcdDataCheckTest {
    private static final DataPosition RECORDED = EtcdDataCheck.position(status(member(1, 1, 5, 500, 600)), "abc");

    @Test
    void aNewLeaderWithLaterWritesAndAFollowerThatIsCatchingUpAreNoLoss() {
        assertThat(compare("abc", member(2, 2, 6, 510, 612), member(1, 2, 6, 1, 3)))
                .isEqualTo(new DataCheck.Intact());
    }

    @Test
    void aCompactedRevisionIsNoLoss() {
        assertThat(compare("", member(1, 1, 5, 900, 1000))).isEqualTo(new DataCheck.Intact());
    }

    @Test
    void aClusterBootstrappedAgainHasTheSameIdAndALowerRevision() {
        assertThat(compare("", member(1, 1, 7, 1, 9)).toString()).contains("Missing", "at revision 1", "reached 500");
    }

    @Test
    void oneWhoseClientsHaveOvertakenTheRevisionIsKnownByItsTermOrItsHistory() {
        assertThat(List.of(
                        compare("", member(1, 1, 2, 900, 1000)),
                        compare("", member(2, 2, 5, 900, 1000)),
                        compare("def", member(1, 1, 9, 900, 1000))))
                .allSatisfy(result -> assertThat(result.toString()).contains("Missing", "bootstrapped again"));
    }

    @Test
    void aMemberOfAnotherClusterIsNamed() {
        ObjectNode stranger = member(2, 0, 5, 500, 600);
        stranger.withObject("/header").put("cluster_id", 11);

        assertThat(compare("abc", member(1, 1, 5, 500, 600), stranger).toString())
                .contains("another etcd cluster, b and not a");
    }

    @Test
    void withNoLeaderOrOneThatIsStillApplyingItCannotBeTold() {
        assertThat(compare("", member(1, 0, 6, 500, 600))).isInstanceOf(DataCheck.Unknown.class);
        assertThat(compare("", member(1, 1, 6, 400, 500).put("raftIndex", 601))).isInstanceOf(DataCheck.Unknown.class);
    }

    @Test
    void theOldestMemberSetsTheVersionsThatMayFollow() {
        Versions opens = new EtcdView(
                        Stream.of("3.5.16", "3.4.23")
                                .map(version -> status(member(1, 1, 1, 1, 1).put("version", version)))
                                .toList(),
                        List.of(),
                        List.of())
                .opens()
                .orElseThrow();

        assertThat(opens.explain()).startsWith("only versions from 3.4 to 3.5");
        assertThat(opens.oneWayFrom()).hasToString("3.5");
    }

    private static DataCheck.Comparison compare(String digest, ObjectNode... members) {
        return EtcdDataCheck.compare(
                RECORDED, Stream.of(members).map(EtcdDataCheckTest::status).toList(), digest);
    }

    private static ObjectNode member(int id, int leader, int term, int revision, int index) {
        ObjectNode answer = JsonNodeFactory.instance.objectNode();
        answer.putObject("header").put("cluster_id", 10).put("member_id", id).put("revision", revision);
        return answer.put("leader", leader)
                .put("raftTerm", term)
                .put("raftIndex", index)
                .put("raftAppliedIndex", index);
    }

    private static Status status(ObjectNode answer) {
        return new Status(FakeContainer.POD, answer, null);
    }
}
