package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.chaos.Round.Turn;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("core")
class DrawTest {
    @ParameterizedTest
    @EnumSource
    void oneHundredAndSixtyOperationsMeetEveryVariation(Subject subject) {
        List<Variation> all = Stream.of(Variation.values())
                .filter(each -> each.suits(subject) && each != Variation.STANDALONE)
                .toList();
        for (int seed = 1; seed <= 20; seed++) {
            assertThat(rounds(seed, subject).flatMap(round -> round.variant().variations().stream()))
                    .containsAll(all);
            assertThat(rounds(seed, subject).map(round -> Blow.exposed(round.variant())))
                    .allSatisfy(yaml -> assertThat(
                                    Lab.API.getKubernetesSerialization().<List<?>>unmarshal(yaml))
                            .hasAtLeastOneElementOfType(StatefulSet.class));
        }
    }

    @ParameterizedTest
    @EnumSource
    void threeSeedsMeetEveryFate(Subject subject) {
        assertThat(Stream.of(1, 2, 3)
                        .flatMap(seed -> rounds(seed, subject))
                        .flatMap(round -> round.turns().stream())
                        .map(Turn::fate))
                .contains(Fate.values());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 9, 50, 200})
    void itDrawsAsManyOperationsAsAskedFor(int operations) {
        assertThat(Draw.rounds(1, operations).stream().flatMap(round -> round.turns().stream()))
                .hasSize(operations);
    }

    @Test
    void aHundredOperationsMeetEveryDriftAndADeploymentWithNoEngine() {
        List<Round> rounds = Draw.rounds(1, 100);

        assertThat(rounds.stream().flatMap(round -> round.turns().stream()).map(Turn::drift))
                .contains(Drift.values());
        assertThat(rounds).anyMatch(round -> round.variant().has(Variation.STANDALONE));
    }

    @Test
    void theSeedFixesTheChoices() {
        assertThat(Draw.rounds(1, 50)).isEqualTo(Draw.rounds(1, 50)).isNotEqualTo(Draw.rounds(2, 50));
    }

    private static Stream<Round> rounds(int seed, Subject subject) {
        return Draw.rounds(seed, 160).stream()
                .filter(round ->
                        round.variant().subject() == subject && !round.variant().has(Variation.STANDALONE));
    }
}
