package dev.dbops.starter.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.failure.Refusal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecurrenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 3 1 * 1                | 0 3 1 * *          | 0 3 * * 1
            */5 3 1-7,15 JAN MON-FRI | */5 3 1-7,15 JAN * | */5 3 * JAN MON-FRI
            0 3 1-31/2 * 0           | 0 3 1-31/2 * *     | 0 3 * * 0
            """)
    void aDayOfTheMonthAndAWeekdayMeanEither(String cron, String byDay, String byWeekday) {
        assertThat(new Recurrence(cron, "UTC").expressions()).containsExactly(byDay, byWeekday);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"0 20 * * 1-5", "0 3 1 * *", "0 3 */2 * *", "0 3 ? * 1", "0 3 */1 * 1", "@daily", "@every 6h"})
    void oneKindOfDayIsPassedOnAsItIs(String cron) {
        assertThat(new Recurrence(cron, "UTC").expressions()).containsExactly(cron);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 3 */2 * 1 | '0 3 */2 * *' or '0 3 * * 1',
            0 3 1 * */2 | '0 3 1 * *' or '0 3 * * */2',
            """, quoteCharacter = '"')
    void whatCronsDisagreeOnIsRefusedWithTheChoices(String cron, String choices) {
        assertThatThrownBy(() -> new Recurrence(cron, "UTC"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(choices);
    }
}
