package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Versions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseTest {
    @ParameterizedTest
    @CsvSource({
        "Redis server v=7.0.15, Redis server v=8.0.2, true",
        "Redis server v=8.0.2, Redis server v=7.0.15, false",
        "Redis server v=8.0.2, Redis server v=7.4.1, true",
        "Redis server v=7.2.4, Valkey server v=8.1.1, true",
        "Redis server v=7.2.4, Server v=7.2.5, true",
        "Redis server v=7.4.0, Valkey server v=8.1.1, false",
        "Redis server v=7.4.0, Valkey server v=9.0.0, false",
        "Valkey server v=8.1.1, Redis server v=7.2.4, true",
        "Valkey server v=8.1.1, Redis server v=8.0.2, false",
        "Valkey server v=8.1.1, Redis server v=8.2.0, true",
        "Valkey server v=9.0.0, Redis server v=9.2.0, false"
    })
    void anImageMustReadTheFilesThatTheServerWrites(String running, String image, boolean allowed) {
        Release now = Release.printed(running).orElseThrow();
        Release next =
                Release.printed(image + " sha=00000000:0 malloc=jemalloc-5.3.0").orElseThrow();

        assertThat(now.opens().include(next.series())
                        && RedisImageCheck.hazard(now, next).isEmpty())
                .isEqualTo(allowed);
    }

    @Test
    void valkeyGoesByItsOwnNumberAndAnyLaterSeriesIsOneWay() {
        Versions opens = Release.of(Fields.ofInfo("redis_version:7.2.4\nvalkey_version:8.1.1\n"))
                .orElseThrow()
                .opens();

        assertThat(opens.lowest()).hasToString("7.2");
        assertThat(opens.oneWayFrom()).hasToString("8.1");
    }
}
