package dev.dbops.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A known error message, from a line of the files in {@code errors/}. The line is literal text with these placeholders:
 *
 * <ul>
 *   <li><code>{n}</code>: a number or a version
 *   <li><code>{name}</code>: a setting, a file or a host, shown only if it is one plain word
 *   <li><code>{*}</code>: anything, never shown
 *   <li><code>{this|that}</code>: one of these texts
 * </ul>
 *
 * @param fatal whether the error explains why a server is unhealthy, marked by a leading "! ". Healthy servers also log the non-fatal errors.
 */
record ErrorPhrase(Pattern pattern, List<Part> parts, boolean fatal) {
    static final String HIDDEN = "...";

    private static final Pattern TOKEN = Pattern.compile("\\{([^}]+)}|[^{]+");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./$-]{1,120}(:\\d{1,5})?");

    private static final Map<String, Part> PLACEHOLDERS =
            Map.of("{n}", Part.VALUE, "{name}", Part.VALUE, "{*}", Part.DATA);

    static final List<ErrorPhrase> ALL = Stream.of("system", "postgres", "redis", "etcd", "mysql", "mongodb")
            .flatMap(ErrorPhrase::lines)
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(ErrorPhrase::parse)
            .toList();

    /** What a regex group matches: fixed text (always shown), a name or number (shown if safe), or arbitrary data (never shown). */
    enum Part {
        LITERAL,
        VALUE,
        DATA
    }

    static ErrorPhrase parse(String line) {
        boolean fatal = line.startsWith("! ");
        String text = fatal ? line.substring(2) : line;
        StringBuilder regex = new StringBuilder("(?<![A-Za-z0-9])");
        List<Part> parts = new ArrayList<>();
        for (MatchResult token : TOKEN.matcher(text).results().toList()) {
            String any = token.start() == 0 || token.end() == text.length() ? "[^\\s,;]{1,200}" : ".{0,300}?";
            String group =
                    switch (token.group()) {
                        case "{n}" -> "\\d{1,20}(?:\\.\\d{1,5}){0,3}";
                        case "{name}", "{*}" -> any;
                        default -> token.group(1) == null ? Pattern.quote(token.group()) : anyOf(token.group(1));
                    };
            regex.append('(').append(group).append(')');
            parts.add(PLACEHOLDERS.getOrDefault(token.group(), Part.LITERAL));
        }
        return new ErrorPhrase(Pattern.compile(regex.toString()), List.copyOf(parts), fatal);
    }

    private static String anyOf(String choices) {
        return Stream.of(choices.split("\\|")).map(Pattern::quote).collect(joining("|"));
    }

    /** Returns the matched error text with any user data replaced by "...". Names and numbers are replaced too, unless {@code values} is true. */
    String render(MatchResult match, boolean values) {
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < parts.size(); index++) {
            String found = match.group(index + 1);
            Part part = parts.get(index);
            boolean plainValue = part == Part.VALUE && PLAIN_WORD.matcher(found).matches();
            text.append(part == Part.LITERAL || (values && plainValue) ? found : HIDDEN);
        }
        return text.toString().replaceFirst(":$", "");
    }

    private static Stream<String> lines(String name) {
        try (InputStream file = requireNonNull(ErrorPhrase.class.getResourceAsStream("errors/" + name + ".txt"))) {
            return new String(file.readAllBytes(), UTF_8).lines();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
