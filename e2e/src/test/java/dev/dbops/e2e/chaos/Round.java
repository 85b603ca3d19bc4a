package dev.dbops.e2e.chaos;

import java.util.List;
import java.util.function.Predicate;

/** One deployment, under one ledger, and the operations that it meets. */
record Round(Variant variant, List<Turn> turns) {
    /** The seed fixes the details: the candidate, the size, the delay before the fate. */
    record Turn(Verb verb, Fate fate, long seed, Drift drift) {
        Turn(Verb verb, Fate fate, long seed) {
            this(verb, fate, seed, Drift.NONE);
        }
    }

    boolean drifts() {
        return turns.stream().anyMatch(turn -> turn.drift() != Drift.NONE);
    }

    boolean has(Verb verb) {
        return turns.stream().anyMatch(turn -> turn.verb() == verb);
    }

    Round only(Predicate<Turn> wanted) {
        return new Round(variant, turns.stream().filter(wanted).toList());
    }

    /** Roughly how long it takes, beside other rounds. */
    int length() {
        return (turns.size() + (has(Verb.MIGRATE) ? 2 : 0) + (drifts() ? 2 : 0))
                * (variant.members() + (variant.subject() == Subject.CACHE ? 3 : 1));
    }

    /** What --only is matched against. */
    String title() {
        return variant + (drifts() ? " drift" : "") + " "
                + turns.stream().map(Turn::verb).toList();
    }
}
