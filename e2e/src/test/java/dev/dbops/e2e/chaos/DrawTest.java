package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.chaos.Round.Turn;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("core")
class DrawTest {
    private static final int SEEDS = 6;

    @Test
    void eachSeedOfAHundredMeetsEverySubjectAndEveryVerb() {
        for (int seed = -20; seed <= 20; seed++) {
            List<Round> rounds = Draw.rounds(seed, 100);

            assertThat(rounds).extracting(round -> round.variant().subject()).contains(Subject.values());
            assertThat(turns(rounds.stream()).map(Turn::verb)).hasSameElementsAs(Verb.drawn());
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyThreeSeedsInARowGiveASubjectAllItsVerbsVariationsAndDrifts(Subject subject) {
        for (int seed = 1; seed <= SEEDS; seed++) {
            List<Round> rounds = threeFrom(seed)
                    .filter(round -> round.variant().subject() == subject)
                    .toList();

            assertThat(turns(rounds.stream()).map(Turn::verb))
                    .containsAll(Verb.drawn().stream()
                            .filter(Variant.of(subject)::permits)
                            .toList());
            assertThat(rounds.stream()
                            .flatMap(round -> round.variant().variations().stream())
                            .toList())
                    .hasSameElementsAs(Stream.of(Variation.values())
                            .filter(each -> each.suits(subject))
                            .toList());
            assertThat(turns(rounds.stream()).map(Turn::drift))
                    .containsAll(Stream.of(Drift.values())
                            .filter(each -> each == Drift.NONE || each.suits(Variant.of(subject)))
                            .toList());
        }
    }

    @ParameterizedTest
    @MethodSource("dev.dbops.e2e.chaos.Verb#drawn")
    void theFirstThreeSeedsGiveAVerbEveryFateThatCanBefallIt(Verb verb) {
        assertThat(turns(threeFrom(1)).filter(turn -> turn.verb() == verb).map(Turn::fate))
                .hasSameElementsAs(Stream.of(Fate.values())
                        .filter(fate -> fate.befalls(verb))
                        .toList());
    }

    @Test
    void nothingFollowsAMigrationAndNoFailoverOrEvictionFollowsAScale() {
        for (int seed = 1; seed <= SEEDS; seed++) {
            assertThat(Draw.rounds(seed, 100))
                    .extracting(Round::title)
                    .noneMatch(title -> title.matches(".*(migrate,|scale.* (failover|evict)).*"));
        }
    }

    @Test
    void everyDeploymentHasItsWorkload() {
        assertThat(threeFrom(1)
                        .collect(Collectors.toMap(Round::variant, round -> round, (one, same) -> one))
                        .values())
                .allSatisfy(round -> assertThat(Lab.API
                                .getKubernetesSerialization()
                                .<List<HasMetadata>>unmarshal(Table.manifest(round)))
                        .extracting(each -> each.getKind().toLowerCase(Locale.ROOT) + "/"
                                + each.getMetadata().getName())
                        .contains(round.variant().subject().workload()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 9, 50, 100, 250})
    void itDrawsAsManyOperationsAsAskedFor(int operations) {
        assertThat(turns(Draw.rounds(1, operations).stream())).hasSize(operations);
    }

    @Test
    void theSeedFixesTheChoices() {
        assertThat(Draw.rounds(1, 50)).isEqualTo(Draw.rounds(1, 50)).isNotEqualTo(Draw.rounds(2, 50));
    }

    private static Stream<Round> threeFrom(int seed) {
        return Stream.of(seed, seed + 1, seed + 2).flatMap(each -> Draw.rounds(each, 100).stream());
    }

    private static Stream<Turn> turns(Stream<Round> rounds) {
        return rounds.flatMap(round -> round.turns().stream());
    }
}
