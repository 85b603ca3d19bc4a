package dev.dbops.kubernetes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.temporal.Payloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reduces a pod's output to the known {@link ErrorPhrase}s in it, before the output can reach Temporal's history or the worker's log. Secrets and
 * rows can look like anything, so everything else is dropped.
 */
public final class Redactor {
    /** The prefix with which dbops' own scripts mark an output line to be shown unredacted. Such a line must never contain a secret. */
    private static final String FOR_DBOPS = "dbops: ";

    private static final String WITHHELD = "not shown, since it may hold a secret or data";
    private static final int MOST_LINES = 3;
    private static final int LINES_READ = 200;
    private static final int CHARACTERS_READ = 1000;
    private static final int LONGEST_OWN_LINE = 400;

    /** Matches shell traces and logged SQL statements. These lines are skipped, because any error text in them is only being quoted. */
    private static final Pattern ECHO = Pattern.compile(
            "^\\++ |^\\t|(STATEMENT|QUERY|CONTEXT|LINE \\d+): |statement: "
                    + "|LOG: +(duration|execute|AUDIT)|DETAIL: +(Key|Failing row|[Pp]arameters)|^(?i:insert|update|delete|select) ");

    /** Matches PostgreSQL's errors for a single client, which say nothing about the server's health. */
    private static final Pattern CLIENTS_ERROR = Pattern.compile("(ERROR|WARNING|NOTICE):  ");

    private static final Pattern MAY_OPEN_DATA = Pattern.compile("[\"'{]");

    /** The JSON pointers at which MongoDB, etcd and CloudNativePG put the error text in a structured log line. */
    private static final List<String> JSON_FIELDS = List.of(
            "/msg", "/message", "/error", "/attr/error", "/attr/error/errmsg", "/attr/reason", "/record/message");

    private static final Set<String> ROUTINE = Set.of("Slow query", "apply request took too long");

    private record Found(ErrorPhrase phrase, MatchResult match) {}

    private Redactor() {}

    /** Returns a server's error message with secrets and data removed, for use after a prefix such as "MySQL says: ". */
    public static String line(String words) {
        return words.isBlank()
                ? ""
                : lastOf(words, line -> recognise(line, false)).orElse("an error that is " + WITHHELD);
    }

    /** Returns a command's output with secrets and data removed, as a clause such as "it says: ..." or "it printed nothing". */
    public static String quote(String output) {
        return output.isBlank()
                ? "it printed nothing"
                : errors(output).map(errors -> "it says: " + errors).orElse("what it printed is " + WITHHELD);
    }

    /** Returns the last few known error messages in a command's output, or empty if there are none. */
    public static Optional<String> errors(String output) {
        return lastOf(
                output,
                line -> line.startsWith(FOR_DBOPS) && line.length() <= LONGEST_OWN_LINE
                        ? Optional.of(line.substring(FOR_DBOPS.length()).replaceAll("\\p{Cntrl}", " "))
                        : recognise(line, false));
    }

    /** Returns the last few errors in a database's log that explain why it is unhealthy, or empty if there are none. */
    public static Optional<String> fatalErrors(String log) {
        return lastOf(log, line -> CLIENTS_ERROR.matcher(line).find() ? Optional.empty() : recognise(line, true));
    }

    private static Optional<String> lastOf(String output, Function<String, Optional<String>> harmless) {
        List<String> lines = output.lines().toList();
        List<String> last = new ArrayList<>();
        int first = Math.max(0, lines.size() - LINES_READ);
        for (int index = lines.size() - 1; index >= first && last.size() < MOST_LINES; index--) {
            harmless.apply(lines.get(index))
                    .filter(text -> !last.contains(text))
                    .ifPresent(text -> last.add(0, text));
        }
        return last.isEmpty() ? Optional.empty() : Optional.of(String.join(" | ", last));
    }

    private static Optional<String> recognise(String raw, boolean onlyFatal) {
        String whole = raw.startsWith("{") ? messageIn(raw) : raw;
        String line = whole.substring(0, Math.min(whole.length(), CHARACTERS_READ));
        if (ECHO.matcher(line).find()) {
            return Optional.empty();
        }
        List<String> shown = new ArrayList<>();
        boolean fatal = false;
        boolean maybeData = false;
        int end = 0;
        for (Found found : phrasesIn(line)) {
            if (found.match().start() >= end) {
                // After a quotation mark outside any known error phrase, the rest of the line may be user data, so
                // names and numbers are hidden.
                String skipped = line.substring(end, found.match().start());
                maybeData |= MAY_OPEN_DATA.matcher(skipped).find();
                shown.add(found.phrase().render(found.match(), !maybeData));
                maybeData |= found.phrase().parts().contains(ErrorPhrase.Part.DATA);
                fatal |= found.phrase().fatal();
                end = found.match().end();
            }
        }
        return shown.isEmpty() || (onlyFatal && !fatal)
                ? Optional.empty()
                : Optional.of(shown.stream().distinct().collect(joining(": ")));
    }

    /** Finds the known error messages in a line, left to right. If two start together, the longer comes first, then one with no {*} wildcard. */
    private static List<Found> phrasesIn(String line) {
        return ErrorPhrase.ALL.stream()
                .flatMap(phrase -> phrase.pattern().matcher(line).results().map(match -> new Found(phrase, match)))
                .sorted(Comparator.comparingInt((Found found) -> found.match().start())
                        .thenComparingInt(found -> -found.match().end())
                        .thenComparing(found -> found.phrase().parts().contains(ErrorPhrase.Part.DATA)))
                .toList();
    }

    private static String messageIn(String json) {
        try {
            JsonNode entry = Payloads.json().readTree(json);
            boolean aboutAClient = ROUTINE.contains(entry.path("msg").asText())
                    || Stream.of(entry.path("error_severity"), entry.at("/record/error_severity"))
                            .anyMatch(severity -> severity.asText().equals("ERROR"));
            Stream<JsonNode> texts = JSON_FIELDS.stream().map(entry::at).filter(JsonNode::isTextual);
            return aboutAClient ? "" : texts.map(JsonNode::asText).collect(joining(": "));
        } catch (JsonProcessingException cutShort) {
            return "";
        }
    }
}
