package dev.dbops.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.engine.mongodb.ForcedReconfig.Standing;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ForcedReconfigTest {
    private static final List<String> PODS = List.of("db-0", "db-1", "db-2", "db-3", "db-4");
    private static final State UP = State.SECONDARY;
    private static final State DOWN = State.DOWN;

    @Test
    void aLaterTermWinsAndAMemberOutOfReachCannotFollow() {
        Survivors found = ForcedReconfig.survivors(
                Map.of(
                        "db-3", standing(3, new Optime(200, 1, 1), DOWN, DOWN, DOWN, UP, DOWN),
                        "db-4", standing(4, new Optime(100, 1, 2), DOWN, DOWN, DOWN, DOWN, UP)),
                List.of(),
                PODS);

        assertThat(found.obstacle()).isNull();
        assertThat(found.quorum()).startsWith("1 of 5 votes");
        assertThat(found.members()).extracting(Survivor::name).containsExactly("db-4", "db-3");
        assertThat(found.members().get(0).cannotReach()).containsExactly("db-3");
        assertThat(found.members().get(1).lacks()).containsOnlyKeys("db-4");
    }

    @Test
    void aPrimaryAMajorityOrAnOutsideMemberIsAnObstacle() {
        assertThat(obstacle(PODS, UP, State.PRIMARY, DOWN)).contains("is primary");
        assertThat(obstacle(PODS, UP, UP, DOWN)).contains("reaches a majority");
        assertThat(obstacle(List.of("db-0"), UP, DOWN, DOWN)).contains("db-1.members:27017 is not one of these pods");
    }

    private static String obstacle(List<String> pods, State... seen) {
        return ForcedReconfig.survivors(Map.of("db-0", standing(0, new Optime(1, 1, 1), seen)), List.of(), pods)
                .obstacle();
    }

    private static Standing standing(int ordinal, Optime last, State... seen) {
        List<ConfigMember> seats = IntStream.range(0, seen.length)
                .mapToObj(i -> new ConfigMember("db-" + i + ".members:27017", 1, 1, false, false, 0, seen[i], 0, false))
                .toList();
        return new Standing(UP, seats.get(ordinal).host(), last, seats, Map.of());
    }
}
