package dev.dbops.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.Event;
import dev.dbops.spi.ServerStatus;
import dev.dbops.spi.ServerStatus.Position;
import dev.dbops.spi.ServerStatus.Primary;
import dev.dbops.spi.ServerStatus.Replica;
import dev.dbops.spi.ServerStatus.Silent;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplicationTest {
    private static final ServerStatus.Build BUILD = new ServerStatus.Build("1.0", null);
    private static final long MIB = 1 << 20;

    private static Primary primary(String pod, String id) {
        return new Primary(pod, BUILD, id, new Position("2", 10 * MIB), null);
    }

    private static Replica replica(String pod, String source, String file, long offset, String problem) {
        return new Replica(pod, BUILD, pod, source, new Position(file, offset), Lag.Unit.SECONDS.of(0), problem);
    }

    private static Replica following(String pod, String source) {
        return replica(pod, source, "2", 10 * MIB, null);
    }

    private static Replication together(ServerStatus... servers) {
        return new Replication(List.of(servers), List.of(), false);
    }

    private static Health healthBeside(Replica replica) {
        return together(primary("db-0", "a"), replica).report(replica).health();
    }

    @Test
    void aReplicaIsHealthyOnlyIfItFollowsThisPrimaryAndHasCaughtUp() {
        assertThat(healthBeside(following("db-1", "a"))).isEqualTo(Health.HEALTHY);
        assertThat(healthBeside(replica("db-1", "a", "3", 4, null))).isEqualTo(Health.HEALTHY);
        assertThat(healthBeside(replica("db-1", "a", "2", 8 * MIB, null))).isEqualTo(Health.LAGGING);
        assertThat(healthBeside(replica("db-1", "a", "1", 99 * MIB, null))).isEqualTo(Health.LAGGING);
        assertThat(healthBeside(replica("db-1", "a", "2", 10 * MIB, "has stopped")))
                .isEqualTo(Health.AILING);
        assertThat(healthBeside(following("db-1", "b"))).isEqualTo(Health.AILING);
    }

    @Test
    void replicasFindTheirOwnPrimaryAmongUnrelatedOnes() {
        List<ServerStatus> others = List.of(primary("shop-0", "a"), primary("mail-0", "b"));

        assertThat(new Replication(List.of(following("read-0", "b")), others, true).elsewhere())
                .map(Primary::pod)
                .contains("mail-0");
        assertThat(new Replication(List.of(new Silent("read-0", "", false)), others, true).elsewhere())
                .isEmpty();
    }

    @Test
    void aReplicaOfAServerOutsideTheClusterIsHealthyAndHasNoPrimaryHere() {
        Replica replica = following("copy-0", "far away");
        Replication replication = new Replication(List.of(replica), List.of(primary("other-0", "a")), false);

        assertThat(replication.upstream()).isEmpty();
        assertThat(replication.report(replica).health()).isEqualTo(Health.HEALTHY);
    }

    @Test
    void aReplicaThatHasMoreOrOtherDataThanThePrimaryMustNotBeDiscarded() {
        for (Replica cutOff : List.of(
                replica("db-1", "the emptied one", "2", MIB, "is cut off"),
                replica("db-1", "a", "2", 11 * MIB, "is cut off"))) {
            assertThat(together(primary("db-0", "a"), cutOff).onlyCopies())
                    .extracting(Survey.MemberHazard::event)
                    .containsExactly(Event.DISCARD);
        }
        assertThat(together(primary("db-0", "a"), replica("db-1", "a", "2", MIB, "is cut off"))
                        .onlyCopies())
                .isEmpty();
    }

    @Test
    void aRingAndServersThatCannotBeQueriedAreUnsupported() {
        assertThat(together(following("db-0", "db-1"), following("db-1", "db-0"))
                        .whyUnsupported(KnownDatabase.MYSQL))
                .get()
                .asString()
                .contains("from each other");
        assertThat(together(new Silent("db-0", "denied", true)).whyUnsupported(KnownDatabase.MYSQL))
                .get()
                .asString()
                .contains("denied");
        assertThat(together(primary("db-0", "a"), new Silent("db-1", "denied", true))
                        .whyUnsupported(KnownDatabase.MYSQL))
                .isEmpty();
    }

    @Test
    void atMostOneMemberIsEverReportedAsPrimaryAndEveryOtherWriterIsGuarded() {
        Random random = new Random(24);
        for (int round = 0; round < 500; round++) {
            List<ServerStatus> servers = IntStream.range(0, 1 + random.nextInt(4))
                    .<ServerStatus>mapToObj(i -> switch (random.nextInt(3)) {
                        case 0 -> primary("db-" + i, "id" + random.nextInt(2));
                        case 1 -> following("db-" + i, "id" + random.nextInt(3));
                        default -> new Silent("db-" + i, "", false);
                    })
                    .toList();
            Replication replication = new Replication(servers, List.of(), random.nextInt(4) == 0);

            assertThat(servers)
                    .filteredOn(server -> replication.report(server).role() == Role.PRIMARY)
                    .hasSizeLessThan(2);
            assertThat(servers)
                    .filteredOn(server -> server instanceof Primary
                            && replication.report(server).role() != Role.PRIMARY)
                    .allSatisfy(stray -> {
                        assertThat(replication.report(stray).health()).isEqualTo(Health.AILING);
                        assertThat(replication.onlyCopies())
                                .anyMatch(hazard ->
                                        hazard.member().equals(stray.pod()) && hazard.event() == Event.NEXT_START);
                    });
        }
    }
}
