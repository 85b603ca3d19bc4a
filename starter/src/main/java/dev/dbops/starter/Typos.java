package dev.dbops.starter;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the verb that was meant. */
final class Typos {
    private Typos() {}

    /** The nearest, if it is a slip or two away, or is the only one that begins so. */
    static Optional<String> nearest(String typed, Collection<String> verbs) {
        String word = typed.toLowerCase(Locale.ROOT);
        List<String> begun =
                verbs.stream().filter(verb -> verb.startsWith(word)).toList();
        return begun.size() == 1
                ? Optional.of(begun.get(0))
                : verbs.stream()
                        .filter(verb -> slips(word, verb) <= (word.length() > 4 ? 2 : 1))
                        .min(Comparator.comparingInt(verb -> slips(word, verb)));
    }

    /** Letters added, left out, changed or swapped. */
    private static int slips(String one, String other) {
        int[][] cost = new int[one.length() + 1][other.length() + 1];
        for (int i = 0; i <= one.length(); i++) {
            for (int j = 0; j <= other.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int changed = cost[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
                boolean swapped = i > 1
                        && j > 1
                        && one.charAt(i - 1) == other.charAt(j - 2)
                        && one.charAt(i - 2) == other.charAt(j - 1);
                cost[i][j] = Math.min(
                        Math.min(changed, swapped ? cost[i - 2][j - 2] + 1 : changed),
                        Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
        }
        return cost[one.length()][other.length()];
    }
}
