package dev.dbops.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerVersionTest {
    private static ServerVersion of(String text) {
        return ServerVersion.of(text).orElseThrow();
    }

    private static Versions opening(String... running) {
        return ServerVersion.opening(
                        Stream.of(running).map(ServerVersionTest::of).toList())
                .orElseThrow();
    }

    @Test
    void aHalfUpgradedGroupGoesNeitherBackNorPastItsOldestMembersLimit() {
        Versions versions = opening("8.0.40", "8.4.2", "8.4.2");

        assertThat(Stream.of(new Series(8, 0), new Series(8, 4), new Series(9, 1))
                        .filter(versions::include))
                .containsExactly(new Series(8, 4));
        assertThat(versions.oneWayFrom()).isEqualTo(new Series(8, 4));
        assertThat(opening("5.7.44-log").highest()).isEqualTo(new Series(8, 0));
        assertThat(opening("10.11.19-MariaDB-0+deb12u1").highest()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "8.4.2, /usr/sbin/mysqld  Ver 8.4.1 for Linux on x86_64, false",
        "8.0.40, /usr/sbin/mysqld  Ver 8.0.35 for Linux on x86_64, false",
        "8.0.40, /usr/sbin/mysqld  Ver 8.0.30 for Linux on x86_64, true",
        "9.0.1, /usr/sbin/mysqld  Ver 9.0.0 for Linux on x86_64, true",
        "9.7.0, mariadbd  Ver 11.4.2-MariaDB for debian-linux-gnu, true",
        "10.11.19-MariaDB, mariadbd  Ver 11.4.2-MariaDB for debian-linux-gnu, false"
    })
    void anImageThatCannotOpenTheFiles(String running, String printed, boolean refused) {
        assertThat(of(running).hazardOfMovingTo(of(printed)).isPresent()).isEqualTo(refused);
    }
}
