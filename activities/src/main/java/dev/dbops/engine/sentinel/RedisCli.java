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

/** Runs redis-cli in a pod, with the container's own password and certificates, which never leave the container. */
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

    /** Returns shell code that sends the command to Redis, and prints the reply as one line of CSV. */
    static String send(String... command) {
        String line = Stream.of(command).map(Reply::quote).collect(joining(" "));
        return "printf '%s\\n' " + Scripts.quote(line) + " | call 127.0.0.1 \"$port\" --csv\n";
    }

    /** Logs in to the pod's Redis server, runs the shell code, and returns its output. Throws if the login fails or there is no output. */
    String ask(ComponentState state, Pod pod, String text) {
        PodShell.Result result = attempt(state, pod, text);
        if (!result.succeeded() || result.output().isEmpty()) {
            throw new IllegalStateException(loginError(result));
        }
        return result.output();
    }

    /** Logs in to the pod's Redis server and runs the shell code. A failed login is returned in the result, not thrown. */
    PodShell.Result attempt(ComponentState state, Pod pod, String text) {
        String login = "port=" + port + "\nlogin 127.0.0.1 \"$port\" || { echo \"dbops: $trouble\"; exit 1; }\n";
        return run(state, pod, "redis-cli", login + text + "\nexit 0", LIMIT);
    }

    /** Returns the reason that login.sh gave for failing to log in to Redis. */
    static String loginError(PodShell.Result result) {
        return result.output().lines().findFirst().flatMap(Redactor::errors).orElse("redis-cli gave no answer");
    }

    /** Runs shell code in the container, with login.sh prepended so that the code can use the functions "login" and "call". */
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

    /** Returns shell assignments for the password and TLS flags in the pod spec. /proc cannot supply them, since Redis overwrites its arguments. */
    private String hints() {
        Stream<String> words = Stream.of(Containers.commandLine(container).split("[\\s\"'<>;]+"));
        Stream<String> files = words.filter(word -> word.matches("/[\\w./-]+\\.conf"));
        Stream<String> mounts = container.getVolumeMounts().stream().map(VolumeMount::getMountPath);
        String places = Stream.concat(files, mounts).distinct().collect(joining(" "));
        return "places=" + Scripts.quote(places) + " password=" + hint("--requirepass") + " cert="
                + hint("--tls-cert-file") + " key=" + hint("--tls-key-file") + " ca=" + hint("--tls-ca-cert-file")
                + "\n";
    }

    /** Returns a shell expression for a redis-server flag's value. Only variables and $(cat FILE) are expanded in the pod; nothing else is run. */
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
