package dev.dbops.engine;

import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.VolumeMount;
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
 * What a container would run if its pod were recreated now: its command line, and the mounted scripts that it calls. The scripts are only
 * parsed, so a value that depends on a command's output or on an if statement is unknown.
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

    /** Returns the lines of the container's command and startup scripts, without comments. The lines may contain secrets. */
    public List<String> lines() {
        return lines;
    }

    /** Returns every call of the program in the container's startup scripts. There may be several, such as one in each branch of an if. */
    public List<Invocation> starts(String program) {
        List<Invocation> calls = new ArrayList<>(Invocation.of(container));
        scripts.forEach(script -> calls.addAll(Invocation.inScript(script)));
        return calls.stream().filter(call -> call.starts(program)).toList();
    }

    /** Returns every value that the startup scripts assign to a variable, in order, or else the variable's value in the pod template. */
    public List<String> values(String variable) {
        return assigned.containsKey(variable)
                ? assigned.get(variable)
                : pod.variable(container, variable).stream().toList();
    }

    /** Expands the shell variables in a word. Returns empty unless each variable has exactly one known value. */
    public Optional<String> expand(String word) {
        return expand(word, 0);
    }

    /** Expands the shell variables in a line whose values are known, and leaves the others as they are. */
    public String expandKnown(String line) {
        return VARIABLE.matcher(line)
                .replaceAll(found -> Matcher.quoteReplacement(value(found, 0).orElse(found.group())));
    }

    public static List<String> words(String text) {
        return WORD.matcher(text).results().map(word -> unquote(word.group())).toList();
    }

    private Optional<String> expand(String word, int depth) {
        if (VARIABLE.matcher(word).replaceAll("").matches("(?s).*[$`].*")
                || VARIABLE.matcher(word)
                        .results()
                        .anyMatch(found -> value(found, depth).isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(VARIABLE.matcher(word)
                .replaceAll(
                        found -> Matcher.quoteReplacement(value(found, depth).orElseThrow())));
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
        List<String> own = Containers.scriptLines(text);
        lines.addAll(own);
        List<String> paths = own.stream()
                .flatMap(line -> SCRIPT.matcher(line).results())
                .flatMap(word -> places(word.group()))
                .toList();
        for (String path : paths) {
            Optional<String> script = pod.file(container, path);
            if (script.isPresent() && seen.add(path)) {
                scripts.add(script.get());
                read(script.get(), seen);
            }
        }
    }

    /** Returns the script paths that a word may refer to. Tries every mount, because scripts are often called after cd or through a variable. */
    private Stream<String> places(String word) {
        String name = word.substring(word.lastIndexOf('/') + 1);
        if (name.endsWith(".sh")) {
            Stream<String> mounts = container.getVolumeMounts().stream().map(VolumeMount::getMountPath);
            return Stream.concat(Stream.of(word), mounts.map(mount -> (mount + "/" + name).replace("//", "/")));
        }
        boolean script = word.startsWith("/") && name.matches("[\\w-]+(\\.(env|bash))?");
        return script && !name.matches("(?i).*(pass|secret|token|auth).*") ? Stream.of(word) : Stream.empty();
    }

    private static String unquote(String word) {
        return QUOTED.matcher(word)
                .replaceAll(part -> Matcher.quoteReplacement(part.group(part.group(1) == null ? 2 : 1)));
    }
}
