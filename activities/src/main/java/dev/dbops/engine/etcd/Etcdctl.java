package dev.dbops.engine.etcd;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** etcdctl in a member, aimed at that member, with the certificates and password that its container has. */
final class Etcdctl {
    private static final String SETUP = Scripts.read(Etcdctl.class, "etcdctl.sh");
    private static final String LOGIN_REMEDY =
            "give the container root's login in ETCDCTL_USER and ETCDCTL_PASSWORD, or, if it has a shell, in ETCD_ROOT_PASSWORD";
    private static final Duration LIMIT = Duration.ofSeconds(30);

    private final Container container;

    /** By image, since an upgrade may take the shell away. */
    private final Set<String> shellless = ConcurrentHashMap.newKeySet();

    Etcdctl(Container container) {
        this.container = container;
    }

    /** Throws where the outcome is unknown. The arguments must hold no secret. */
    PodShell.Result run(ComponentState state, Pod pod, String... arguments) {
        String image = Pods.container(pod, container.getName()).getImage();
        if (!shellless.contains(String.valueOf(image))) {
            PodShell.Result result = inShell(state, pod, "etcdctl", arguments);
            if (result.errors().contains("conflicting environment variable")) {
                return inShell(state, pod, "by_flags", arguments);
            } else if (!result.foundNoProgram()) {
                return result;
            }
            shellless.add(String.valueOf(image));
        }
        List<String> command = new BareEtcdctl(pod, Pods.container(pod, container.getName())).command(arguments);
        return state.shell().run(pod, container.getName(), command, null, LIMIT);
    }

    private PodShell.Result inShell(ComponentState state, Pod pod, String program, String... arguments) {
        String command = Stream.of(arguments).map(Scripts::quote).collect(joining(" ", program + " ", ""));
        return Scripts.run(state, pod, container.getName(), "etcdctl", SETUP + command, LIMIT);
    }

    /** Throws, with what may be shown of etcd's words, where it refuses. */
    JsonNode json(ComponentState state, Pod pod, String... arguments) {
        String output = require(
                state,
                pod,
                Stream.concat(Stream.of(arguments), Stream.of("--write-out=json"))
                        .toArray(String[]::new));
        try {
            return Payloads.json().readTree(output);
        } catch (JsonProcessingException notJson) {
            throw new IllegalStateException("etcdctl's answer is not JSON");
        }
    }

    String require(ComponentState state, Pod pod, String... arguments) {
        PodShell.Result result = run(state, pod, arguments);
        if (!result.succeeded()) {
            throw new IllegalStateException("etcdctl says: " + complaint(result));
        }
        return result.output();
    }

    /** What may be shown of its message, and the way out where that is a login. */
    static String complaint(PodShell.Result result) {
        String words = Redactor.errors(result.errors()).orElse("exit code " + result.exitCode());
        return lacksLogin(result) ? words + "; " + LOGIN_REMEDY : words;
    }

    /** With authentication on, even the status needs one from 3.4.42 and 3.5.28. */
    static boolean lacksLogin(PodShell.Result result) {
        return result.errors()
                .matches("(?s).*etcdserver: (permission denied|user name is empty|authentication failed).*");
    }

    /** A flag's value as the running etcd was given it. For one that takes none, it is whatever word comes next. */
    Optional<String> startedWith(ComponentState state, Pod pod, String flag) {
        String question = "started_with " + flag + " " + BareEtcdctl.variable("ETCD", flag)
                + "; printf '%s\\n' \"$arguments\" | grep -x -e --" + flag;
        return Scripts.run(state, pod, container.getName(), "etcdctl", SETUP + question, LIMIT)
                .output()
                .lines()
                .filter(line -> !line.isBlank())
                .findFirst();
    }

    /** The same, or what its configuration file says instead. Empty in an image with no shell. */
    Optional<String> setting(ComponentState state, Pod pod, String flag) {
        String question = "setting " + flag + " " + BareEtcdctl.variable("ETCD", flag);
        PodShell.Result result = Scripts.run(state, pod, container.getName(), "etcdctl", SETUP + question, LIMIT);
        return result.output().lines().filter(line -> result.succeeded()).findFirst();
    }

    /** A flag's value as the pod template gives it. */
    Optional<String> inTemplate(String flag) {
        return BareEtcdctl.setting(container, flag);
    }
}
