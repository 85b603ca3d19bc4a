package dev.dbops.engine.etcd;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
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

/** Runs etcdctl in a member's container against that member, with the container's own certificates and password. */
final class Etcdctl {
    private static final String SETUP = Scripts.read(Etcdctl.class, "etcdctl.sh");
    private static final String LOGIN_REMEDY =
            "set the root user's login in the container's ETCDCTL_USER and ETCDCTL_PASSWORD, or in ETCD_ROOT_PASSWORD if it has a shell";
    private static final Duration LIMIT = Duration.ofSeconds(30);

    private final Container container;

    /** The images that were found to have no shell. This is tracked per image because an upgrade can add or remove the shell. */
    private final Set<String> shellless = ConcurrentHashMap.newKeySet();

    Etcdctl(Container container) {
        this.container = container;
    }

    /** Runs etcdctl in the pod. Throws only if the command's outcome is unknown. The arguments must not contain secrets. */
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
        String command = program + " " + Scripts.quote(List.of(arguments));
        return Scripts.run(state, pod, container.getName(), "etcdctl", SETUP + command, LIMIT);
    }

    /** Runs etcdctl in the pod and parses its JSON output. Throws if etcdctl fails. */
    JsonNode json(ComponentState state, Pod pod, String... arguments) {
        String output = require(state, pod, ObjectArrays.concat(arguments, "--write-out=json"));
        try {
            return Payloads.json().readTree(output);
        } catch (JsonProcessingException notJson) {
            throw new IllegalStateException("etcdctl's output is not JSON");
        }
    }

    String require(ComponentState state, Pod pod, String... arguments) {
        PodShell.Result result = run(state, pod, arguments);
        if (!result.succeeded()) {
            throw new IllegalStateException("etcdctl says: " + describeError(result));
        }
        return result.output();
    }

    /**
     * Runs a "member add" or "member remove" of the named pod, and returns the member that accepted it. Each member decides by its own record of
     * which peers are connected, and that can show a peer as inactive long after it has restarted. So when the leader calls the cluster unhealthy,
     * the others are asked, and each makes the same check.
     */
    Pod changeMember(ComponentState state, Pod leader, String changed, String... arguments) {
        PodShell.Result first = run(state, leader, arguments);
        if (first.succeeded()) {
            return leader;
        } else if (first.errors().contains("etcdserver: unhealthy cluster")) {
            for (Pod other : state.running(container.getName())) {
                if (!Pods.name(other).equals(Pods.name(leader))
                        && !Pods.name(other).equals(changed)
                        && run(state, other, arguments).succeeded()) {
                    return other;
                }
            }
        }
        throw new IllegalStateException("etcdctl says: " + describeError(first));
    }

    /** Returns etcdctl's redacted error message, with advice if the cause is missing credentials. */
    static String describeError(PodShell.Result result) {
        String words = Redactor.errors(result.errors()).orElse("exit code " + result.exitCode());
        return lacksLogin(result) ? words + "; " + LOGIN_REMEDY : words;
    }

    /** Whether etcdctl failed for lack of credentials. Since etcd 3.4.42 and 3.5.28, even "endpoint status" needs them if auth is on. */
    static boolean lacksLogin(PodShell.Result result) {
        return result.errors()
                .matches("(?s).*etcdserver: (permission denied|user name is empty|authentication failed).*");
    }

    /** Returns a flag's value from the running etcd's arguments or environment. For a flag with no "=value", returns the next argument. */
    Optional<String> startedWith(ComponentState state, Pod pod, String flag) {
        String question = "started_with " + flag + " " + BareEtcdctl.variable("ETCD", flag)
                + "; printf '%s\\n' \"$arguments\" | grep -x -e --" + flag;
        PodShell.Result result = Scripts.run(state, pod, container.getName(), "etcdctl", SETUP + question, LIMIT);
        return result.output().lines().filter(line -> !line.isBlank()).findFirst();
    }

    /** Returns a setting of the running etcd, from its config file or else its flags and variables. Empty if the image has no shell. */
    Optional<String> setting(ComponentState state, Pod pod, String flag) {
        String question = "setting " + flag + " " + BareEtcdctl.variable("ETCD", flag);
        PodShell.Result result = Scripts.run(state, pod, container.getName(), "etcdctl", SETUP + question, LIMIT);
        return result.output().lines().filter(line -> result.succeeded()).findFirst();
    }

    Optional<String> inTemplate(String flag) {
        return BareEtcdctl.setting(container, flag);
    }
}
