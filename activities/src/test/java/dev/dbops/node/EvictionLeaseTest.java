package dev.dbops.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.operation.OperationType;
import java.time.Instant;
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
                null);

        assertThat(attempts.due(OperationType.SWITCHOVER, new ClusterRef("shop", "pg"), Optional.of(ended))
                        .isPresent())
                .isEqualTo(due);
    }
}
