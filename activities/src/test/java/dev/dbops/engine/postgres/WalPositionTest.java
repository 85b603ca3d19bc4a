package dev.dbops.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.DataPosition;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WalPositionTest {
    private static final DataPosition RECORDED =
            parse("position 7 00000002 1/5000").toRecord();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            position 7 00000002 1/5000                              |
            position 7 00000002 2/0                                 |
            position 7 00000003 1/9000;left 1 0/100;left 2 1/5000   |
            position 7                                              |
            position 8 00000002 9/0                                 | another database
            position 8                                              | another database
            position 7 00000002 1/4000                              | lacks 4.0 KiB of WAL
            position 7 00000003 9/0;left 1 0/100;left 2 1/4000      | lacks 4.0 KiB of WAL, from 1/4000
            position 7 00000003 9/0;left 1 0/100                    | does not descend
            position 7 00000001 9/0                                 | does not descend
            """)
    void aServerHasTheDataOnlyIfItsHistoryPassesThroughTheRecordedLsn(String output, String complaint) {
        Optional<String> lacks = parse(output).lacks(WalPosition.of(RECORDED));

        assertThat(lacks.isPresent()).isEqualTo(complaint != null);
        lacks.ifPresent(what -> assertThat(what).contains(complaint));
    }

    @Test
    void aStandbyHasDivergedOnlyByWhatItReplayedPastTheFork() {
        WalPosition primary = parse("position 7 00000003 9/0;left 1 0/100;left 2 0/500");

        assertThat(primary.beyondFork(2, 0x540)).isEqualTo(0x40);
        assertThat(primary.beyondFork(2, 0x500)).isZero();
        assertThat(primary.beyondFork(1, 0x80)).isZero();
        assertThat(primary.beyondFork(3, 0x900)).isZero();
    }

    @Test
    void anyPositionSurvivesItsRecord() {
        Random random = new Random(1);
        for (int draw = 0; draw < 500; draw++) {
            WalPosition position =
                    new WalPosition("pg-0", "7", 1 + random.nextInt(1000), random.nextLong() >>> 1, Map.of(), Map.of());

            assertThat(WalPosition.of(position.toRecord())).isEqualTo(position);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "glibc 2.36, glibc 2.36, false, false",
        "glibc 2.36, glibc 2.41, false, true",
        "glibc 2.36, musl, false, true",
        "glibc 2.36, musl, true, false"
    })
    void anotherCLibraryMattersUnlessEveryDatabaseSortsByBytes(
            String present, String wanted, boolean bytewise, boolean refused) {
        assertThat(PostgresImage.otherCollations("libc " + present + "\nbytewise " + bytewise, "libc " + wanted)
                        .isPresent())
                .isEqualTo(refused);
    }

    @Test
    void otherWalBeforeTheRecordedLsnIsALossUnlessItsSegmentHasGone() {
        WalPosition earlier = WalPosition.of(
                parse("position 7 00000001 0/500;digest 0/500 aaaaaaaa").toRecord());

        assertThat(parse("position 7 00000001 0/900;digest 0/500 bbbbbbbb").lacks(earlier))
                .get()
                .asString()
                .contains("rolled back and written to since");
        assertThat(parse("position 7 00000001 0/900;digest 0/500 aaaaaaaa").lacks(earlier))
                .isEmpty();
        assertThat(parse("position 7 00000001 0/900;digest 0/500 ").lacks(earlier))
                .isEmpty();
        assertThat(parse("position 7 00000002 0/900;left 1 0/600;digest 0/500 bbbbbbbb")
                        .lacks(earlier))
                .isEmpty();
    }

    private static WalPosition parse(String output) {
        return WalPosition.parse("pg-0", output.replace(';', '\n')).orElseThrow();
    }
}
