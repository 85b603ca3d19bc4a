package dev.dbops.worker.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookTest {
    private static final Instant NOW = Instant.parse("2030-01-05T10:00:00Z");

    @Test
    void retryAfterIsInSecondsOrADateAndAtMostAnHour() {
        assertThat(Webhook.retryAfter("30", NOW)).contains(Duration.ofSeconds(30));
        assertThat(Webhook.retryAfter("Sat, 05 Jan 2030 10:02:00 GMT", NOW)).contains(Duration.ofMinutes(2));
        assertThat(Webhook.retryAfter("999999999999", NOW)).contains(Duration.ofHours(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "-1", "soon", "Sat, 05 Jan 2030 09:00:00 GMT"})
    void oneThatIsMalformedOrPastLeavesTheUsualBackoff(String header) {
        assertThat(Webhook.retryAfter(header, NOW)).isEmpty();
    }
}
