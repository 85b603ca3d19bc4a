package dev.dbops.failure;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Suggests the correct name for a typo. */
public final class Spelling {
    private Spelling() {}

    /** Returns the name closest to the typo, ignoring case, or empty if none is within {@code maxEdits} (Damerau-Levenshtein distance). */
    public static Optional<String> nearest(String typo, Collection<String> names, int maxEdits) {
        return names.stream()
                .filter(name -> distance(typo, name) <= maxEdits)
                .min(Comparator.<String>comparingInt(name -> distance(typo, name))
                        .thenComparing(name -> name));
    }

    /** Returns "; did you mean NAME?" to append to an error message, or "" if no name is close. */
    public static String suggestion(String typo, Collection<String> names) {
        return nearest(typo, names, Math.max(2, typo.length() / 3))
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }

    private static int distance(String one, String other) {
        return new DamerauLevenshteinDistance().apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
