package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Loss;
import dev.dbops.e2e.chaos.Attribution.Window;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("core")
class AttributionTest {
    private static final List<Window> FAULTS = List.of(window(100, 112), window(200, 200));

    @ParameterizedTest(name = "{3}")
    @CsvSource({
        " 99, 100, true,  not yet replicated when the fault came",
        "112, 120, true,  taken by the deposed primary",
        " 97, 132, true,  the whole window",
        "199, 200, true,  in the second window",
        " 96, 100, false, too long before",
        "130, 133, false, too long after",
        "150, 151, false, between two faults",
        "  0, 105, false, a wipe that came during a fault",
        "105, 200, false, from one window into the next",
    })
    void aLossIsTheDatabasesOnlyWithinOneFaultsWindow(int first, int last, boolean own, String why) {
        assertThat(new Attribution(Variant.of(Subject.CACHE), FAULTS).databasesOwn(loss(first, last)))
                .as(why)
                .isEqualTo(own);
    }

    @Test
    void withNoFaultEveryLossIsDbops() {
        assertThat(new Attribution(Variant.of(Subject.PG), List.of()).databasesOwn(loss(99, 100)))
                .isFalse();
    }

    @Test
    void aDatabaseThatReplicatesBeforeItAcknowledgesHasNoExcuse() {
        assertThat(List.of(
                        Variant.of(Subject.KV), Variant.of(Subject.PG, Variation.STRICT_SYNC), Variant.of(Subject.PG)))
                .filteredOn(variant -> new Attribution(variant, FAULTS).databasesOwn(loss(99, 100)))
                .containsExactly(Variant.of(Subject.PG));
    }

    @ParameterizedTest
    @CsvSource({"98, 101, true", "96, 100, false", "101, 102, false", "110, 115, false"})
    void aFailoverGivesUpOnlyTheLastWritesOfTheLostPrimary(int first, int last, boolean givenUp) {
        Attribution attribution = new Attribution(Variant.of(Subject.MYSQL), List.of(), List.of(window(100, 101)));

        assertThat(attribution.givenUp(loss(first, last))).isEqualTo(givenUp);
    }

    @Test
    void withFixedRolesOnlyRedisHasAnExcuse() {
        assertThat(Subject.values())
                .filteredOn(subject ->
                        !subject.managed() && new Attribution(Variant.of(subject), FAULTS).databasesOwn(loss(99, 100)))
                .containsExactly(Subject.REDIS_ALONE);
    }

    @Test
    void theLedgersTimesAreMilliseconds() {
        String ledger = "{\"losses\": [{\"first\": 99000, \"last\": 100000, \"writes\": 7}]}";

        assertThat(Loss.in(new Shell.Result(0, ledger, "").json())).containsExactly(loss(99, 100));
    }

    private static Window window(int from, int to) {
        return new Window(Instant.ofEpochSecond(from), Instant.ofEpochSecond(to));
    }

    private static Loss loss(int first, int last) {
        return new Loss(Instant.ofEpochSecond(first), Instant.ofEpochSecond(last), 7);
    }
}
