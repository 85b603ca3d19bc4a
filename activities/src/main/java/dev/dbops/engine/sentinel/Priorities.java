package dev.dbops.engine.sentinel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes Sentinel promote a chosen replica, by giving that replica the lowest replica-priority (never 0, which forbids promotion). The original value
 * is first saved in a pod annotation, so that any later operation can restore it.
 */
record Priorities(ComponentState state, RedisCli cli) {
    private static final String ORIGINAL = "dbops.dev/replica-priority";
    private static final String SETTING = "replica-priority";

    /** Shell code that runs CONFIG REWRITE if redis.conf still has the temporary replica-priority that dbops set for a switchover. A failover saves it there. */
    private static final String REWRITE_IF_SAVED = """
            file=$(call 127.0.0.1 "$port" INFO server | sed -n 's/^config_file:\\(.*[^[:space:]]\\).*/\\1/p')
            if grep -qE '^(replica|slave)-priority [12]$' "$file"; then call 127.0.0.1 "$port" CONFIG REWRITE; fi >/dev/null
            """;

    static boolean borrowed(Pod pod) {
        return Pods.annotation(pod, ORIGINAL).isPresent();
    }

    /** Changes replica-priority, if needed, so that Sentinel prefers the candidate. Returns the candidate's resulting priority. */
    long favour(Server candidate, List<Server> servers) {
        List<Server> rivals = servers.stream()
                .filter(other -> !other.isPrimary() && !other.name().equals(candidate.name()) && other.priority() > 0)
                .toList();
        if (rivals.stream().allMatch(rival -> rival.priority() > candidate.priority())) {
            return candidate.priority();
        }
        for (Server rival : rivals) {
            if (rival.priority() == 1) {
                change(rival, 2);
            }
        }
        change(candidate, 1);
        return 1;
    }

    void restore() {
        for (Pod pod : state.running(cli.containerName())) {
            String original = Pods.annotation(pod, ORIGINAL).orElse(null);
            if (original != null) {
                Reply.parse(cli.ask(state, pod, RedisCli.send("CONFIG", "SET", SETTING, original) + REWRITE_IF_SAVED))
                        .orFail("could not restore " + SETTING + " " + original + " on " + Pods.name(pod));
                annotate(pod, null);
            }
        }
    }

    private void change(Server server, int priority) {
        boolean saved = borrowed(server.pod());
        if (!saved) {
            annotate(server.pod(), String.valueOf(server.priority()));
        }
        Reply reply = cli.call(state, server.pod(), "CONFIG", "SET", SETTING, String.valueOf(priority));
        if (reply.error() != null && !saved) {
            annotate(server.pod(), null);
        }
        reply.orFail(
                "could not set " + SETTING + " on " + server.name() + ", which is how Sentinel picks the candidate");
    }

    private void annotate(Pod pod, @Nullable String original) {
        ObjectNode patch = Payloads.json().createObjectNode();
        patch.withObject("/metadata").put("uid", pod.getMetadata().getUid());
        patch.withObject("/metadata/annotations").put(ORIGINAL, original);
        state.podResource(pod).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }
}
