package dev.dbops.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.temporal.api.enums.v1.RetryState;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void aPassingFaultThatWasNotRetriedBecauseOfACancellationIsACancellation() {
        assertThat(Failures.isCancellation(ended(RetryState.RETRY_STATE_CANCEL_REQUESTED)))
                .isTrue();
        assertThat(Failures.isCancellation(ended(RetryState.RETRY_STATE_TIMEOUT)))
                .isFalse();
    }

    private static ActivityFailure ended(RetryState why) {
        return new ActivityFailure(
                "failed", 1, 2, "Evict", "1", why, "worker", ApplicationFailure.newFailure("no answer", "Passing"));
    }
}
