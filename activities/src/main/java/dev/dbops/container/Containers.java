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

    /** Its command and arguments as one line. */
    public static String commandLine(Container container) {
        return Stream.concat(container.getCommand().stream(), container.getArgs().stream())
                .collect(joining(" "));
    }

    /** Whether its command line starts a program whose name matches. A mention of the name is not enough. */
    public static boolean runs(Container container, String names) {
        return Invocation.of(container).stream().anyMatch(call -> call.starts(names));
    }

    /** The last part of its image's name, without registry, tag or digest. */
    public static String imageName(Container container) {
        return String.valueOf(container.getImage())
                .replaceAll("@.*", "")
                .replaceAll(".*/", "")
                .replaceAll(":.*", "");
    }

    /** A variable whose value is written in the template. */
    public static Optional<String> env(Container container, String name) {
        return container.getEnv().stream()
                .filter(env -> env.getName().equals(name))
                .map(EnvVar::getValue)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The word after a flag such as --port on its command line, as written there: it may name a variable. */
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
