package dev.dbops.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.DataPosition;
import dev.dbops.engine.mongodb.MemberData.Part;
import dev.dbops.spi.DataCheck.Comparison;
import dev.dbops.spi.DataCheck.Intact;
import dev.dbops.spi.DataCheck.Missing;
import dev.dbops.spi.DataCheck.Unknown;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InventoryTest {
    private static final List<String> NAMES = List.of("db-0", "db-1", "db-2");
    private static final List<Optime> OPLOG = List.of(at(10, 1), at(20, 1), at(30, 1));
    private static final List<DataPosition> RECORDED =
            of(member("db-0", Part.PRIMARY, "set", OPLOG)).positions();

    private static Optime at(int seconds, int term) {
        return new Optime(seconds, 1, term);
    }

    private static MemberData member(String pod, Part part, String setId, List<Optime> oplog) {
        Optime last = oplog.get(oplog.size() - 1);
        return new MemberData(
                pod,
                part,
                null,
                setId,
                3,
                new MemberData.Oplog(oplog.get(0), last, last, oplog),
                1,
                null,
                null,
                List.of());
    }

    private static MemberData empty(String pod) {
        return new MemberData(pod, Part.APART, null, null, 0, null, 1, null, null, List.of());
    }

    private static MemberData standalone(String pod, String catalogId, Long... starts) {
        return new MemberData(
                pod, Part.STANDALONE, null, null, 0, null, 0, catalogId, starts[starts.length - 1], List.of(starts));
    }

    private static Inventory of(MemberData... members) {
        return new Inventory(List.of(members), null);
    }

    private static Comparison compare(MemberData... members) {
        return of(members).compare(RECORDED, NAMES);
    }

    private static void assertMissing(Comparison comparison, String words) {
        assertThat(comparison)
                .isInstanceOfSatisfying(
                        Missing.class, missing -> assertThat(missing.what()).contains(words));
    }

    @Test
    void writesElectionsAndAnOplogThatMovesOnAreNoLossButAnyForkBeforeTheWriteIs() {
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            List<Optime> history = new ArrayList<>();
            for (int i = 1, term = 1; i <= 20; i++, term += random.nextInt(5) / 4) {
                history.add(at(10 * i, term));
            }
            int known = 2 + random.nextInt(18);
            List<DataPosition> recorded = of(member("db-0", Part.PRIMARY, "set", history.subList(0, known)))
                    .positions();
            List<Optime> forked = new ArrayList<>(history.subList(0, 1 + random.nextInt(known - 1)));
            forked.add(at(10 * (forked.size() + 1 + random.nextInt(20)), 99));

            assertThat(of(member("db-1", Part.PRIMARY, "set", history.subList(random.nextInt(20), 20)))
                            .compare(recorded, NAMES))
                    .isEqualTo(new Intact());
            assertMissing(
                    of(member("db-1", Part.PRIMARY, "set", forked)).compare(recorded, NAMES),
                    "db-1, the primary, lacks");
        }
    }

    @Test
    void noOpsThatWereRolledBackAreNoLoss() {
        MemberData idle = new MemberData(
                "db-0",
                Part.PRIMARY,
                null,
                "set",
                3,
                new MemberData.Oplog(at(10, 1), at(50, 1), at(20, 1), List.of()),
                1,
                null,
                null,
                List.of());

        assertThat(of(member("db-1", Part.PRIMARY, "set", List.of(at(10, 1), at(20, 1), at(60, 2))))
                        .compare(of(idle).positions(), NAMES))
                .isEqualTo(new Intact());
    }

    @Test
    void aFollowerTellsWhatAFreshlySyncedPrimaryCannot() {
        assertMissing(
                compare(
                        member("db-1", Part.PRIMARY, "set", List.of(at(60, 2))),
                        member("db-2", Part.SECONDARY, "set", List.of(at(10, 1), at(60, 2)))),
                "lacks writes that db-0 had");
    }

    @Test
    void aReplicaSetThatWasInitiatedAgainIsAnotherDatabase() {
        assertMissing(compare(member("db-0", Part.PRIMARY, "new", OPLOG)), "its replicaSetId is new, and was set");
        assertMissing(
                compare(member("db-0", Part.PRIMARY, "set", OPLOG), member("db-2", Part.PRIMARY, "new", OPLOG)),
                "db-2 belongs to another");
    }

    @Test
    void aMemberThatWasInAnotherSetBeforeIsNoLossAndMayBeMended() {
        MemberData primary = member("db-0", Part.PRIMARY, "set", OPLOG);
        MemberData secondary = member("db-1", Part.SECONDARY, "set", OPLOG);
        Inventory before = of(primary, secondary, member("db-2", Part.SECONDARY, "other", OPLOG));

        assertThat(before.compare(before.positions(), NAMES)).isEqualTo(new Intact());
        assertThat(of(primary, secondary, empty("db-2")).compare(before.positions(), NAMES))
                .isEqualTo(new Intact());
    }

    @Test
    void emptyMembersAreALossOnlyOnceNoOtherCouldHaveTheData() {
        assertThat(compare(empty("db-0"), empty("db-1"))).isInstanceOf(Unknown.class);
        assertThat(compare(empty("db-0"), empty("db-1"), member("db-2", Part.SECONDARY, "set", OPLOG)))
                .isInstanceOf(Unknown.class);
        assertMissing(compare(empty("db-0"), empty("db-1"), empty("db-2")), "started empty");
    }

    @Test
    void aPrimaryOutsideThesePodsIsAsked() {
        Inventory hidden = new Inventory(
                List.of(member("db-0", Part.SECONDARY, "set", OPLOG.subList(0, 1))),
                member("far:27017", Part.PRIMARY, "set", OPLOG));

        assertThat(hidden.compare(RECORDED, List.of("db-0"))).isEqualTo(new Intact());
    }

    @Test
    void aServerThatLetsNobodyInIsNeverIntact() {
        MemberData closed =
                new MemberData("db-0", null, "Authentication failed.", null, 0, null, 0, null, null, List.of());

        assertThat(compare(closed)).isEqualTo(new Unknown("db-0 could not be queried: Authentication failed"));
        assertThat(of(closed).compare(of(standalone("db-0", "a", 1L)).positions(), List.of("db-0")))
                .isInstanceOf(Unknown.class);
    }

    @Test
    void aStandaloneServerMustHaveItsFilesAndNoOlderCopyUnderAnyPodName() {
        List<DataPosition> recorded = of(standalone("db-old", "a", 1L, 2L)).positions();
        List<String> next = List.of("db-new");

        assertThat(of(standalone("db-new", "a", 2L, 3L)).compare(recorded, next))
                .isEqualTo(new Intact());
        assertMissing(of(standalone("db-new", "b", 3L)).compare(recorded, next), "started empty");
        assertMissing(of(standalone("db-new", "a", 1L, 3L)).compare(recorded, next), "an older copy");
    }

    @Test
    void aRebuildWouldDiscardWritesThatOnlyAFormerPrimaryHas() {
        Inventory now = of(member("db-1", Part.PRIMARY, "set", List.of(at(10, 1), at(20, 1), at(25, 2), at(40, 2))));

        assertThat(now.onlyIn(member("db-0", Part.APART, "set", OPLOG)))
                .hasValueSatisfying(what -> assertThat(what).contains("db-0 has writes that db-1 lacks"));
        assertThat(now.onlyIn(member("db-2", Part.APART, "set", OPLOG.subList(0, 2))))
                .isEmpty();
        assertThat(now.onlyIn(member("db-2", Part.APART, "set", List.of(at(5, 1)))))
                .as("one that is only too stale")
                .isEmpty();
    }

    @Test
    void whatAStopStoresStaysReadable() {
        assertThat(RECORDED)
                .containsExactly(new DataPosition(
                        "db-0",
                        "set",
                        Map.of("write", "30:1/1", "optime", "30:1/1", "rollbackId", "1", "copies", "3")));
    }
}
