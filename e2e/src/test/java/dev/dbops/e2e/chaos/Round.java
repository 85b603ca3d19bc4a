package dev.dbops.e2e.chaos;

import java.util.List;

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
}
