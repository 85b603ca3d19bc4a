package dev.dbops.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.failure.Refusal;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @Test
    void lagIsShownInHumanUnits() {
        assertThat(Stream.of(
                        Lag.Unit.BYTES.of(0),
                        Lag.Unit.BYTES.of(1023),
                        Lag.Unit.BYTES.of(3 << 19),
                        Lag.Unit.BYTES.of(Long.MAX_VALUE),
                        Lag.Unit.SECONDS.of(90),
                        Lag.Unit.ENTRIES.of(1)))
                .map(Lag::toString)
                .containsExactly("0 B", "1023 B", "1.5 MiB", "8.0 EiB", "1m30s", "1 entry");
    }

    @Property(seed = "4", tries = 200)
    void spellingsOfOneAmountAreEqual(@ForAll @IntRange(max = 1_000_000) int number) {
        assertThat(Quantities.compare(number + "Gi", number * 1024L + "Mi")).isZero();
        assertThat(Quantities.compare(number + "Ki", String.valueOf(number * 1024L)))
                .isZero();
        assertThat(Quantities.compare(number + "000m", String.valueOf(number))).isZero();
        assertThat(Quantities.compare(number + "M", number + "e6")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2GB", "2gi", "-1", "1,5", "1 Gi", "Gi", "1e999", "2K"})
    void whatKubernetesWouldRejectIsRefusedWithAnExample(String text) {
        assertThatThrownBy(() -> Quantities.parse(text))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("10Gi");
    }

    @Test
    void aLimitFollowsItsRequestOnlyWhereItMust() {
        Resources before = new Resources(Map.of("cpu", "1", "memory", "1Gi"), Map.of("cpu", "4", "memory", "1024Mi"));

        assertThat(before.requesting("cpu", "2").limits()).containsEntry("cpu", "4");
        assertThat(before.requesting("cpu", "8").limits()).containsEntry("cpu", "8");
        assertThat(before.requesting("memory", "512Mi").limits()).containsEntry("memory", "512Mi");
    }
}
