package dev.dbops.sandbox.api;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Label and field selectors, as they are written in a query. */
final class Selector {
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern TERM =
            Pattern.compile("(!?)([\\w./-]+)\\s*(?:(==?|!=|\\sin|\\snotin)\\s*\\(?([^()]*)\\)?)?");

    private Selector() {}

    static boolean matches(String selector, Map<String, String> labels) {
        return selector.isBlank()
                || COMMA_OUTSIDE_BRACKETS.splitAsStream(selector).allMatch(term -> holds(term.strip(), labels));
    }

    private static boolean holds(String text, Map<String, String> labels) {
        Matcher term = TERM.matcher(text);
        if (!term.matches()) {
            throw new Rejection(400, "BadRequest", "unable to parse requirement: " + text);
        }
        String value = labels.get(term.group(2));
        if (term.group(3) == null) {
            return term.group(1).isEmpty() == (value != null);
        }
        boolean listed = Arrays.asList(term.group(4).strip().split("\\s*,\\s*")).contains(value);
        return listed != List.of("!=", "notin").contains(term.group(3).strip());
    }
}
