package dev.dbops.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.failure.Refusal;
import dev.dbops.time.Durations;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TextsTest {
    @Property(seed = "5", tries = 300)
    void aDurationReadsBackAsItWasWritten(@ForAll @IntRange(max = 5_000_000) int seconds) {
        assertThat(Durations.parse(Durations.format(Duration.ofSeconds(seconds))))
                .hasSeconds(seconds);
    }

    @Test
    void aDurationNeedsItsUnit() {
        assertThatThrownBy(() -> Durations.parse("90"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("90s");
    }

    @Test
    void quotedTextCannotBecomeMarkupInTheWebUi() {
        assertThat(StatusPage.escape("![x](http://a.example)\n# <b>"))
                .isEqualTo("\\!\\[x\\](http\\://a.example) \\# \\<b\\>");
    }

    @Test
    void aFlagIsInACodeSpanSoThatItCanBeCopied() {
        assertThat(StatusPage.escape("give --member-timeout, not `--x_y`<b> or $1"))
                .isEqualTo("give `--member-timeout`, not \\``--x_y`\\`\\<b\\> or $1");
    }
}
