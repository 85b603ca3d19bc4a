package dev.dbops.container;

import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a container's spec. */
public final class Containers {
    private Containers() {}

    /** The command and arguments, joined into one line. */
    public static String commandLine(Container container) {
        return Stream.concat(container.getCommand().stream(), container.getArgs().stream())
                .collect(joining(" "));
    }

    /** Whether the command line starts a program whose name matches the regex. Merely mentioning it does not count. */
    public static boolean runs(Container container, String names) {
        return Invocation.of(container).stream().anyMatch(call -> call.starts(names));
    }

    /** The last part of the image name, without registry, tag or digest. */
    public static String imageName(Container container) {
        return String.valueOf(container.getImage())
                .replaceAll("@.*", "")
                .replaceAll(".*/", "")
                .replaceAll(":.*", "");
    }

    /** The value of an environment variable, if the spec gives it literally. */
    public static Optional<String> env(Container container, String name) {
        return container.getEnv().stream()
                .filter(env -> env.getName().equals(name))
                .map(EnvVar::getValue)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The value of a flag such as --port, as written on the command line: it may be a variable reference. */
    public static Optional<String> flag(Container container, String flag) {
        Matcher found = Pattern.compile("(?:^|[\\s\"'(])" + Pattern.quote(flag)
                        + "[\"']?(?:=|\\s+)(?:\"([^\"]*)\"|'([^']*)'|(\\$\\([^)]*\\)\\S*|[^\\s\"']+))")
                .matcher(commandLine(container));
        return found.find()
                ? Stream.of(found.group(1), found.group(2), found.group(3))
                        .filter(Objects::nonNull)
                        .findFirst()
                : Optional.empty();
    }
}
