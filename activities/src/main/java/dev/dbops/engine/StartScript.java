package dev.dbops.engine;

import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one container of the next pod runs as it starts: its command line, and the mounted scripts that this leads to.
 * Nothing is run, so a word that depends on a command or on a branch is unknown.
 */
public final class StartScript {
    private static final Pattern SCRIPT = Pattern.compile("[\\w./-]++");
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)(?::?-[^}$]*)?}|\\((\\w+)\\)|(\\w+))");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?<![^\\s;&|(])([A-Za-z_]\\w*)\\+?="
            + "(?:\\(((?:\"[^\"]*+\"|'[^']*+'|[^)\"']++)*+)\\)|((?:\"[^\"]*+\"|'[^']*+'|[^\\s;\"']++)*+))");
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^\\s\"']++)++");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final int DEEPEST = 4;

    private final NextPod pod;
    private final Container container;
    private final List<String> scripts = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();
    private final Map<String, List<String>> assigned = new HashMap<>();

    public StartScript(NextPod pod, Container container) {
        this.pod = pod;
        this.container = container;
        read(Containers.commandLine(container), new LinkedHashSet<>());
        ASSIGNMENT.matcher(String.join("\n", lines)).results().forEach(found -> {
            List<String> words = assigned.computeIfAbsent(found.group(1), name -> new ArrayList<>());
            words.addAll(found.group(2) == null ? List.of(unquote(found.group(3))) : words(found.group(2)));
        });
    }

    public Container container() {
        return container;
    }

    /** Without comments. They may hold secrets. */
    public List<String> lines() {
        return lines;
    }

    /** The places that start a program of this name. Branches may have one each. */
    public List<Invocation> starts(String program) {
        return Stream.concat(
                        Stream.of(container),
                        scripts.stream()
                                .map(text -> new ContainerBuilder()
                                        .withCommand("sh", "-c", text)
                                        .build()))
                .flatMap(each -> Invocation.of(each).stream())
                .filter(call -> call.starts(program))
                .toList();
    }

    /** Every value that the scripts give a variable or add to an array, in order; else the template's value. */
    public List<String> values(String variable) {
        return assigned.containsKey(variable)
                ? assigned.get(variable)
                : pod.variable(container, variable).stream().toList();
    }

    /** The word with its variables replaced, if each has one known value. */
    public Optional<String> expand(String word) {
        return expand(word, 0);
    }

    /** The line with those of its variables replaced that are known. */
    public String expandKnown(String line) {
        return VARIABLE.matcher(line)
                .replaceAll(found -> Matcher.quoteReplacement(value(found, 0).orElse(found.group())));
    }

    public static List<String> words(String text) {
        return WORD.matcher(text).results().map(word -> unquote(word.group())).toList();
    }

    private Optional<String> expand(String word, int depth) {
        boolean known = !VARIABLE.matcher(word).replaceAll("").matches("(?s).*[$`].*")
                && VARIABLE.matcher(word)
                        .results()
                        .allMatch(found -> value(found, depth).isPresent());
        return known
                ? Optional.of(VARIABLE.matcher(word)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(value(found, depth).orElseThrow())))
                : Optional.empty();
    }

    private Optional<String> value(MatchResult reference, int depth) {
        String name = reference.group(reference.group(1) != null ? 1 : reference.group(2) != null ? 2 : 3);
        if (!assigned.containsKey(name)) {
            return pod.variable(container, name);
        }
        List<String> values = values(name).stream().distinct().toList();
        return values.size() == 1 && depth < DEEPEST ? expand(values.get(0), depth + 1) : Optional.empty();
    }

    private void read(String text, Set<String> seen) {
        List<String> own = text.replace("\\\n", " ")
                .lines()
                .filter(line -> !line.stripLeading().startsWith("#"))
                .toList();
        lines.addAll(own);
        own.stream()
                .flatMap(line -> SCRIPT.matcher(line).results())
                .flatMap(word -> places(word.group()))
                .toList()
                .forEach(path -> pod.file(container, path)
                        .filter(script -> seen.add(path))
                        .ifPresent(script -> {
                            scripts.add(script);
                            read(script, seen);
                        }));
    }

    /** A script is often reached through cd or a variable, and so is also looked for by its name alone. */
    private Stream<String> places(String word) {
        String name = word.substring(word.lastIndexOf('/') + 1);
        if (name.endsWith(".sh")) {
            return Stream.concat(
                    Stream.of(word),
                    container.getVolumeMounts().stream()
                            .map(mount -> (mount.getMountPath() + "/" + name).replace("//", "/")));
        }
        return word.startsWith("/")
                        && name.matches("[\\w-]+(\\.(env|bash))?")
                        && !name.matches("(?i).*(pass|secret|token|auth).*")
                ? Stream.of(word)
                : Stream.empty();
    }

    private static String unquote(String word) {
        return QUOTED.matcher(word)
                .replaceAll(part -> Matcher.quoteReplacement(part.group(part.group(1) == null ? 2 : 1)));
    }
}
