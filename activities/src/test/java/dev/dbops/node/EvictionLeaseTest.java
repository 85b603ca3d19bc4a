package dev.dbops.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.operation.OperationType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionLeaseTest {
    @ParameterizedTest
    @CsvSource({"1, 14, false", "1, 15, true", "2, 15, false", "2, 30, true", "9, 119, false", "9, 120, true"})
    void theWaitForTheNextOperationBeginsWhenTheLastHasEnded(int operations, int secondsSinceEnd, boolean due) {
        Instant ended = Instant.EPOCH.plusSeconds(200);
        var attempts = new EvictionLease.Attempts(
                "uid",
                "pg-0",
                Instant.EPOCH,
                ended.plusSeconds(secondsSinceEnd),
                new EvictionLease.Started("switchover-pg", Instant.EPOCH, operations),
                null,
                Map.of());

        assertThat(attempts.due(OperationType.SWITCHOVER, new ClusterRef("shop", "pg"), Optional.of(ended))
                        .isPresent())
                .isEqualTo(due);
    }

    /** Each attempt is its second, and whether it finds the replica down or up. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 down                            |  0
            0 down, 30 down, 60 down          | 60
            0 up, 30 up, 60 up, 65 down       |  0
            0 down, 20 up, 40 down, 60 down   | 20
            0 down, 25 down, 56 down, 60 down |  4
            """)
    void anOutageCountsOnlyWhileEveryAttemptSeesIt(String sightings, int seconds) {
        Map<String, EvictionLease.Outage> outages = Map.of();
        for (String sighting : sightings.split(", ", -1)) {
            Instant at = Instant.EPOCH.plusSeconds(Long.parseLong(sighting.split(" ", -1)[0]));
            outages = new EvictionLease.Attempts("uid", "pg-0", Instant.EPOCH, at, null, null, outages)
                    .withDown(sighting.endsWith("down") ? List.of("pg-1") : List.of())
                    .outages();
        }

        assertThat(outages.get("pg-1").length()).hasSeconds(seconds);
    }
}
