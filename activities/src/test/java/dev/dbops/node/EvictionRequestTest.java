package dev.dbops.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionRequestTest {
    /** The last case is a pod on a dead node, which only a grace period of 0 removes. */
    @ParameterizedTest
    @CsvSource({", 5, false", "60, 5, false", "30, 5, true", "0, 5, true", "0, 65, true", "0, 120, false"})
    void onlyAShorterGracePeriodCutsAShutdownShort(Long asked, int secondsSinceDeletion, boolean cuts) {
        Pod terminating = new PodBuilder()
                .withNewMetadata()
                .withDeletionGracePeriodSeconds(60L)
                .withDeletionTimestamp(Instant.EPOCH.plusSeconds(60).toString())
                .endMetadata()
                .build();

        assertThat(new EvictionRequest("shop", "pg-0", asked)
                        .cutsShort(terminating, Instant.EPOCH.plusSeconds(secondsSinceDeletion)))
                .isEqualTo(cuts);
    }
}
