package dev.dbops.engine.postgres.migration;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The readiness report, as it is being collected. */
final class Findings {
    /** How many objects a finding names. The rest are named once these have been mended. */
    private static final int MOST_NAMED = 20;

    final List<Hazard> hazards = new ArrayList<>();
    final List<Label> notes = new ArrayList<>();

    /** Adds a finding that the migration cannot work with. */
    void mend(String problem, String remedy) {
        hazards.add(HazardCode.NOT_READY.blocking(problem, remedy));
    }

    /** Adds a finding that the user may also accept. */
    void mendOrAccept(HazardCode code, String problem, String remedy) {
        hazards.add(code.blocking(problem, remedy));
    }

    void note(String key, String text) {
        notes.add(Label.of(text, key));
    }

    /** Fails if a finding has not been accepted. */
    void requireNone(List<String> accepted) {
        String open = hazards.stream()
                .map(hazard -> hazard.acceptedIfIn(accepted))
                .filter(Hazard::refuses)
                .map(Hazard::explain)
                .collect(joining(". Also "));
        if (!open.isEmpty()) {
            throw new Refusal(open);
        }
    }

    static String some(List<String> names) {
        return Names.list(names.stream().limit(MOST_NAMED).toList())
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    static String commands(String database, List<String> objects, UnaryOperator<String> command) {
        return "in " + database + ", run "
                + objects.stream().limit(MOST_NAMED).map(command).collect(joining("; "));
    }
}
