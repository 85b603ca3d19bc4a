package dev.dbops.container;

import com.google.common.collect.Iterables;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a container's spec. */
public final class Containers {
    private Containers() {}

    public static String commandLine(Container container) {
        return String.join(" ", Iterables.concat(container.getCommand(), container.getArgs()));
    }

    /** Returns a shell script's lines, joining those that end in a backslash and leaving out comment lines. */
    public static List<String> scriptLines(String script) {
        Stream<String> lines = script.replace("\\\n", " ").lines();
        return lines.filter(line -> !line.stripLeading().startsWith("#")).toList();
    }

    /** Whether the container's command starts a program whose name matches the regex. A name that is only an argument does not count. */
    public static boolean runs(Container container, String names) {
        return Invocation.of(container).stream().anyMatch(call -> call.starts(names));
    }

    /** Returns the last part of the image name, without registry, tag or digest. */
    public static String imageName(Container container) {
        String withoutDigest = String.valueOf(container.getImage()).replaceAll("@.*", "");
        return withoutDigest.replaceAll(".*/", "").replaceAll(":.*", "");
    }

    /** Returns an environment variable's literal value in the container's spec, or empty if it is unset or uses valueFrom. */
    public static Optional<String> env(Container container, String name) {
        return container.getEnv().stream()
                .filter(env -> env.getName().equals(name))
                .map(EnvVar::getValue)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Returns the value of a flag such as --port, as written in the container's command. Variable references are not expanded. */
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

    public static Optional<Volume> volumeOf(PodSpec pod, VolumeMount mount) {
        return pod.getVolumes().stream()
                .filter(volume -> volume.getName().equals(mount.getName()))
                .findFirst();
    }
}
