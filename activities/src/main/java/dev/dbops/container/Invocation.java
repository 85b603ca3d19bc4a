package dev.dbops.container;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A program that a container's command starts, directly or through a shell or a wrapper such as exec, gosu or tini.
 *
 * @param program the program's name, without a directory
 */
public record Invocation(String program, List<String> arguments) {
    private static final Pattern ASSIGNMENT = Pattern.compile("(\\w+)\\+?=(.*)", Pattern.DOTALL);
    private static final Pattern VARIABLE = Pattern.compile("\\$[{(]?(\\w+)[})]?");
    private static final Pattern SHELL = Pattern.compile("(ba|a|da|k|z)?sh|su|runuser");
    private static final Set<String> ONLY_ASKS = Set.of("--version", "--help", "--validate-config");

    /** The recursion limit when expanding shell commands, in case a variable refers to itself. */
    private static final int DEEPEST = 16;

    private static final List<Launcher> LAUNCHERS = List.of(
            new Launcher("if|then|elif|else|while|until|do|time|[!{]", "", 0),
            new Launcher("nohup|setsid|tini(-static)?|dumb-init|catatonit|busybox|runsv|numactl|stdbuf", "", 0),
            new Launcher("(ba|a|da|k|z)?sh|python[\\d.]*|.*entrypoint.*", "-o", 0),
            new Launcher("setpriv", "--(r?e?[ug]id|groups|[a-z]+-caps|bounding-set|securebits|pdeathsig)", 0),
            new Launcher("exec", "-a", 0),
            new Launcher("env|sudo|chpst|runuser", "-[ugUe]", 0),
            new Launcher("nice|ionice", "-[nc]", 0),
            new Launcher("gosu|su-exec|(s6-)?setuidgid|chroot|flock|taskset|timeout|envdir", "-[sk]", 1));

    /**
     * A wrapper program, such as env or gosu, that runs another program named in its arguments.
     *
     * @param valued a regex for the wrapper's options that take a value
     * @param operands how many positional arguments come before the wrapped program
     */
    private record Launcher(String names, String valued, int operands) {
        List<String> launched(List<String> arguments) {
            int at = 0;
            for (int left = operands; at < arguments.size(); at++) {
                String word = arguments.get(at);
                if (word.startsWith("-")) {
                    at += word.matches(valued) ? 1 : 0;
                } else if (left-- == 0) {
                    break;
                }
            }
            return arguments.subList(Math.min(at, arguments.size()), arguments.size());
        }
    }

    /** Returns the programs that the container starts. If it has only args, assumes that the image's entrypoint runs them as a command. */
    public static List<Invocation> of(Container container) {
        List<String> words = new ArrayList<>(container.getCommand());
        words.addAll(container.getArgs());
        Reader reader = new Reader(new HashMap<>(), new ArrayList<>());
        for (EnvVar env : container.getEnv()) {
            if (env.getValue() != null) {
                reader.variables().put(env.getName(), env.getValue());
            }
        }
        if (!words.isEmpty() && words.get(0).equals("-c")) {
            words.add(0, "sh");
        }
        reader.command(words, 0);
        return reader.found();
    }

    public static List<Invocation> inScript(String script) {
        return of(new ContainerBuilder().withCommand("sh", "-c", script).build());
    }

    /** Whether the program's name matches the regex, and it is not run just for --version or the like. */
    public boolean starts(String names) {
        return program.matches(names) && arguments.stream().noneMatch(ONLY_ASKS::contains);
    }

    private record Reader(Map<String, String> variables, List<Invocation> found) {
        void command(List<String> words, int depth) {
            int first = 0;
            while (first < words.size() && assigns(words.get(first))) {
                first++;
            }
            if (first == words.size() || depth > DEEPEST) {
                return;
            }
            List<String> arguments = words.subList(first + 1, words.size());
            Matcher variable = VARIABLE.matcher(words.get(first));
            String value = variable.matches() ? variables.remove(variable.group(1)) : null;
            if (value != null) {
                Stream<String> expanded = Stream.of(value.strip().split("\\s+"));
                command(Stream.concat(expanded, arguments.stream()).toList(), depth + 1);
                variables.put(variable.group(1), value);
            } else {
                run(words.get(first).substring(words.get(first).lastIndexOf('/') + 1), arguments, depth + 1);
            }
        }

        private void run(String program, List<String> arguments, int depth) {
            found.add(new Invocation(program, arguments));
            Optional<String> script = arguments.stream()
                    .dropWhile(word -> !word.matches("-[a-z]*c[a-z]*"))
                    .filter(word -> !word.startsWith("-"))
                    .findFirst();
            Optional<Launcher> launcher = LAUNCHERS.stream()
                    .filter(each -> program.matches(each.names()))
                    .findFirst();
            if (program.equals("eval")) {
                ShellWords.commands(String.join(" ", arguments)).forEach(words -> command(words, depth));
            } else if (script.isPresent() && SHELL.matcher(program).matches()) {
                ShellWords.commands(script.get()).forEach(words -> command(words, depth));
            } else if (launcher.isPresent()) {
                command(launcher.get().launched(arguments), depth);
            } else if (program.matches("set|wait-for.*|.*\\.sh") && arguments.contains("--")) {
                command(arguments.subList(arguments.indexOf("--") + 1, arguments.size()), depth);
            } else if (program.equals("export")) {
                arguments.forEach(this::assigns);
            }
        }

        private boolean assigns(String word) {
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (assignment.matches()) {
                variables.putIfAbsent(assignment.group(1), assignment.group(2));
            }
            return assignment.matches();
        }
    }
}
