package dev.dbops.engine.sentinel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sentinel takes no candidate: it promotes the replica with the lowest priority number. What a replica had is noted on
 * its pod before it is changed, so that any later operation can put it back. No replica is ever made unpromotable.
 */
record Priorities(ComponentState state, RedisCli cli) {
    private static final String ORIGINAL = "dbops.dev/replica-priority";
    private static final String SETTING = "replica-priority";

    /** A failover makes each server rewrite its file, where it can, and the borrowed priority with it. */
    private static final String REWRITE_IF_SAVED = """
            file=$(call 127.0.0.1 "$port" INFO server | sed -n 's/^config_file:\\(.*[^[:space:]]\\).*/\\1/p')
            if grep -qE '^(replica|slave)-priority [12]$' "$file"; then call 127.0.0.1 "$port" CONFIG REWRITE; fi >/dev/null
            """;

    static boolean borrowed(Pod pod) {
        return Pods.annotation(pod, ORIGINAL).isPresent();
    }

    /** Makes the candidate the Sentinels' first choice, and returns the priority that it then has. */
    long favour(Server candidate, List<Server> servers) {
        List<Server> rivals = servers.stream()
                .filter(other -> !other.leads() && !other.name().equals(candidate.name()) && other.priority() > 0)
                .toList();
        if (rivals.stream().allMatch(rival -> rival.priority() > candidate.priority())) {
            return candidate.priority();
        }
        rivals.stream().filter(rival -> rival.priority() == 1).forEach(rival -> change(rival, 2));
        change(candidate, 1);
        return 1;
    }

    void putBack() {
        for (Pod pod : state.running(cli.container().getName())) {
            Pods.annotation(pod, ORIGINAL).ifPresent(original -> {
                Reply reply = Reply.parse(
                        cli.ask(state, pod, RedisCli.send("CONFIG", "SET", SETTING, original) + REWRITE_IF_SAVED));
                if (reply.error() != null) {
                    throw new PermanentFailure(Pods.name(pod) + " would not go back to " + SETTING + " " + original
                            + ": " + reply.complaint());
                }
                note(pod, null);
            });
        }
    }

    private void change(Server server, int priority) {
        boolean noted = borrowed(server.pod());
        if (!noted) {
            note(server.pod(), String.valueOf(server.priority()));
        }
        Reply reply = cli.call(state, server.pod(), "CONFIG", "SET", SETTING, String.valueOf(priority));
        if (reply.error() != null) {
            if (!noted) {
                note(server.pod(), null);
            }
            throw new PermanentFailure("Sentinel can be steered to a candidate only by " + SETTING + ", which "
                    + server.name() + " would not change: " + reply.complaint());
        }
    }

    private void note(Pod pod, @Nullable String original) {
        ObjectNode patch = Payloads.json().createObjectNode();
        patch.putObject("metadata")
                .put("uid", pod.getMetadata().getUid())
                .putObject("annotations")
                .put(ORIGINAL, original);
        state.api()
                .pods()
                .inNamespace(state.namespace())
                .withName(Pods.name(pod))
                .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }
}
