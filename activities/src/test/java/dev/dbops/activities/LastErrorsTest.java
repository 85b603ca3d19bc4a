package dev.dbops.activities;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LastErrorsTest {
    @Test
    void theMemberThatTheWaitSawIsBlamedAndNotAnotherThatIsUnwell() {
        assertThat(LastErrors.blamed(
                        "waited 5m for it to be safe to restart pg-2, but pg-10 is not Ready.",
                        List.of("pg-1", "pg-2", "pg-10")))
                .contains("pg-10");
        assertThat(LastErrors.blamed("waited 5m for pg-2 to come back, but it is slow", List.of("pg-1", "pg-2")))
                .contains("pg-2");
    }

    @Test
    void aFailureThatNamesNoUnwellMemberQuotesNoLog() {
        assertThat(LastErrors.blamed("a PodDisruptionBudget forbids evicting pg-2", List.of("pg-1")))
                .isEmpty();
    }
}
