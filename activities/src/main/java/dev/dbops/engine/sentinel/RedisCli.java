package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Redactor;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs redis-cli in a member, with the container's own password and certificates, which never leave the container. */
public final class RedisCli {
    private static final String LOGIN = Scripts.read(RedisCli.class, "login.sh");
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Pattern VARIABLE = Pattern.compile("\\$[({]?([A-Za-z_]\\w*)[)}]?");
    private static final Pattern FILE_CONTENT = Pattern.compile("\\$\\((?:cat |< ?)([\\w./-]+)\\)");

    private final Container container;
    private final int port;

    RedisCli(Container container, int usualPort) {
        this.container = container;
        this.port = port(container, usualPort);
    }

    /**
     * Sends one command to the pod's server, and throws if there is no reply. The arguments are not put on a command line, so they
     * may be secret. Not for INFO or CLIENT LIST, whose output has a different format.
     */
    public Reply call(ComponentState state, Pod pod, String... command) {
        return Reply.parse(ask(state, pod, send(command)));
    }

    /** Shell code that sends the command and prints its reply as one line. */
    static String send(String... command) {
        String line = Stream.of(command).map(Reply::quote).collect(joining(" "));
        return "printf '%s\\n' " + Scripts.quote(line) + " | call 127.0.0.1 \"$port\" --csv\n";
    }

    /** Runs shell code once logged in to the pod's own server, and returns what it printed. */
    String ask(ComponentState state, Pod pod, String text) {
        PodShell.Result result = attempt(state, pod, text);
        if (!result.succeeded() || result.output().isEmpty()) {
            throw new IllegalStateException(loginError(result));
        }
        return result.output();
    }

    /** Like {@link #ask}, but returns a failed login instead of throwing. Each call logs in again. */
    PodShell.Result attempt(ComponentState state, Pod pod, String text) {
        String login = "port=" + port + "\nlogin 127.0.0.1 \"$port\" || { echo \"dbops: $trouble\"; exit 1; }\n";
        return run(state, pod, "redis-cli", login + text + "\nexit 0", LIMIT);
    }

    /** Why the login failed, as login.sh reports it. */
    static String loginError(PodShell.Result result) {
        return result.output().lines().findFirst().flatMap(Redactor::errors).orElse("redis-cli gave no answer");
    }

    /** Runs shell code that has the functions of login.sh. */
    PodShell.Result run(ComponentState state, Pod pod, String purpose, String text, Duration limit) {
        return Scripts.run(state, pod, container.getName(), purpose, hints() + LOGIN + text, limit);
    }

    Container container() {
        return container;
    }

    String containerName() {
        return container.getName();
    }

    int port() {
        return port;
    }

    /** Login hints from the pod template. They cannot be read from /proc, since Redis overwrites its arguments and environment. */
    private String hints() {
        Stream<String> words = Stream.of(Containers.commandLine(container).split("[\\s\"'<>;]+"));
        Stream<String> files = words.filter(word -> word.matches("/[\\w./-]+\\.conf"));
        Stream<String> mounts = container.getVolumeMounts().stream().map(VolumeMount::getMountPath);
        String places = Stream.concat(files, mounts).distinct().collect(joining(" "));
        return "places=" + Scripts.quote(places) + " password=" + hint("--requirepass") + " cert="
                + hint("--tls-cert-file") + " key=" + hint("--tls-key-file") + " ca=" + hint("--tls-ca-cert-file")
                + "\n";
    }

    /** A shell word for the flag's value. Variables and files are read in the pod; nothing else is evaluated. */
    private String hint(String flag) {
        String value = Containers.flag(container, flag).orElse("");
        Matcher file = FILE_CONTENT.matcher(value);
        if (file.matches()) {
            return "$(cat " + Scripts.quote(file.group(1)) + " 2>/dev/null)";
        }
        return VARIABLE.matcher(Scripts.quote(value)).replaceAll("'\"\\${$1:-}\"'");
    }

    private static int port(Container container, int usual) {
        List<Integer> declared = container.getPorts().stream()
                .filter(port -> !String.valueOf(port.getName()).matches(".*(metrics|bus).*"))
                .map(ContainerPort::getContainerPort)
                .toList();
        return Stream.of("--tls-port", "--port")
                .flatMap(flag -> Containers.flag(container, flag).stream())
                .filter(value -> value.matches("[1-9]\\d{0,4}"))
                .map(Integer::valueOf)
                .findFirst()
                .orElse(declared.isEmpty() || declared.contains(usual) ? usual : declared.get(0));
    }
}
