package dev.dbops.failure;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a typo was meant to be. */
public final class Spelling {
    private Spelling() {}

    public static Optional<String> nearest(String typo, Collection<String> names, int maxEdits) {
        return names.stream()
                .filter(name -> distance(typo, name) <= maxEdits)
                .min(Comparator.<String>comparingInt(name -> distance(typo, name))
                        .thenComparing(name -> name));
    }

    /** A sentence to append to a complaint, or nothing where no name is near. */
    public static String suggestion(String typo, Collection<String> names) {
        return nearest(typo, names, Math.max(2, typo.length() / 3))
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }

    private static int distance(String one, String other) {
        String a = one.toLowerCase(Locale.ROOT);
        String b = other.toLowerCase(Locale.ROOT);
        int[] row = new int[b.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int substitution = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(substitution, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
