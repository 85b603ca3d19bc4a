package dev.dbops.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs mongosh in a member's container, with the container's own login and certificates. */
record Mongosh(String container) {
    private static final String RUN = Scripts.read(Mongosh.class, "mongosh.sh");
    private static final String SCRIPT = Stream.of(
                    "connect",
                    "history",
                    "nextstart",
                    "status",
                    "stepdown",
                    "reconfig",
                    "failover",
                    "settings",
                    "serve")
            .map(name -> Scripts.read(Mongosh.class, name + ".js"))
            .collect(joining());
    private static final String MARK = "dbops:";
    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final int NO_ROOM = 75;
    private static final int NO_ROOM_YET = 76;

    /** Idle mongosh sessions, which are reused because starting mongosh takes about a second. An unused mongosh exits by itself. */
    private static final Cache<String, PodShell.Dialogue> IDLE =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

    enum Job {
        LOOK,
        DATABASES,
        HISTORY,
        NEXT_START,
        TRY_KEY,
        TRY_OUT,
        STEP_DOWN,
        FREEZE,
        RECONFIG,
        STANDING,
        FORCE_RECONFIG,
        READMIT,
        SETTINGS
    }

    private record Question(Job job, Record request) {}

    /** An error from the MongoDB server or from mongosh's driver. */
    static final class CommandFailure extends IllegalStateException {
        private static final long serialVersionUID = 1;

        /** The server's error code; 0 for a driver error. */
        final int code;

        /** MongoDB's raw error message. It is not redacted, so never show it to the user. */
        final String words;

        CommandFailure(int code, String words) {
            super(says(code, words));
            this.code = code;
            this.words = words;
        }
    }

    /** Thrown when mongosh could not send a request to MongoDB at all, so it is safe to try again from another pod. */
    static final class NotSent extends IllegalStateException {
        private static final long serialVersionUID = 1;

        enum Cause {
            /** The image has no mongosh or no shell, or the container's memory limit is too low to run mongosh as well as mongod. */
            PERMANENT,
            /** There is not enough free memory in the container to start mongosh right now. */
            TRANSIENT,
            /** No mongod is running in the container, so the script cannot find the port and the credentials. */
            NO_SERVER
        }

        final Cause why;

        NotSent(Cause why, String words) {
            super(words);
            this.why = why;
        }
    }

    static String says(int code, @Nullable String words) {
        return "MongoDB says: " + redact(words) + (code == 0 ? "" : " (error " + code + ")");
    }

    /** Removes possible secrets and user data from an error message of MongoDB, its driver or our own script. */
    static String redact(@Nullable String words) {
        return words == null ? "" : Redactor.errors(words).orElseGet(() -> Redactor.line(words));
    }

    static Map<String, String> addresses(List<Pod> pods) {
        return pods.stream().filter(pod -> address(pod) != null).collect(toMap(Pods::name, Mongosh::address));
    }

    static String address(Pod pod) {
        return pod.getStatus().getPodIP();
    }

    /** Returns the pods in which to run mongosh, best first. Any pod will do, because the script connects to members by IP address. */
    List<Pod> execTargets(ComponentState state) {
        return state.running(container).stream()
                .sorted(Comparator.comparing(Pods::ready)
                        .thenComparing(this::hasIdleSession)
                        .thenComparing(Pods::name)
                        .reversed())
                .toList();
    }

    void run(ComponentState state, Job job, Record request) {
        ask(state, job, request, JsonNode.class);
    }

    <T> T ask(ComponentState state, Job job, Record request, Class<T> answer) {
        NotSent last = new NotSent(NotSent.Cause.NO_SERVER, "no member is running");
        for (Pod pod : execTargets(state)) {
            try {
                return askIn(state, pod, job, request, answer);
            } catch (NotSent passedOver) {
                last = passedOver;
            }
        }
        throw last;
    }

    /** Runs a request in this pod. If there is too little memory to start another mongosh, retries once on an existing one that has become idle. */
    <T> T askIn(ComponentState state, Pod pod, Job job, Record request, Class<T> answer) {
        try {
            return send(state, pod, job, request, answer);
        } catch (NotSent notSent) {
            if (notSent.why != NotSent.Cause.TRANSIENT || !hasIdleSession(pod)) {
                throw notSent;
            }
            return send(state, pod, job, request, answer);
        }
    }

    /** Sends the request to mongosh on standard input, so the request may contain secrets. */
    private <T> T send(ComponentState state, Pod pod, Job job, Record request, Class<T> answer) {
        String key = key(pod);
        Optional<PodShell.Dialogue> kept =
                Optional.ofNullable(IDLE.asMap().remove(key)).filter(found -> !found.ended());
        String length = String.valueOf(SCRIPT.getBytes(UTF_8).length);
        List<String> command = List.of("sh", "-c", RUN, "dbops-mongosh", length, String.valueOf(memoryLimitKib(pod)));
        PodShell.Dialogue dialogue = kept.orElseGet(() -> state.shell().converse(pod, container, command));
        boolean keep = false;
        try {
            String line = Payloads.json().valueToTree(new Question(job, request)) + "\n";
            JsonNode reply = reply(pod, dialogue.ask((kept.isPresent() ? "" : SCRIPT) + line, MARK, LIMIT));
            keep = IDLE.asMap().putIfAbsent(key, dialogue) == null;
            if (reply.has("error")) {
                throw new CommandFailure(
                        reply.path("code").asInt(), reply.path("error").asText());
            }
            return Payloads.json().treeToValue(reply.path("value"), answer);
        } catch (JsonProcessingException unreadable) {
            throw new IllegalStateException("mongosh's output cannot be parsed");
        } finally {
            if (!keep) {
                dialogue.close();
            }
        }
    }

    private long memoryLimitKib(Pod pod) {
        return Optional.ofNullable(Pods.container(pod, container).getResources())
                .map(resources -> resources.getLimits().get("memory"))
                .map(limit -> limit.getNumericalAmount().longValue() / 1024)
                .orElse(0L);
    }

    private boolean hasIdleSession(Pod pod) {
        return IDLE.getIfPresent(key(pod)) != null;
    }

    private String key(Pod pod) {
        return pod.getMetadata().getUid() + container;
    }

    private static JsonNode reply(Pod pod, PodShell.Result result) throws JsonProcessingException {
        if (result.foundNoProgram()) {
            throw new NotSent(NotSent.Cause.PERMANENT, "its image has no mongosh");
        } else if (result.exitCode() == NO_ROOM || result.exitCode() == NO_ROOM_YET) {
            throw new NotSent(
                    result.exitCode() == NO_ROOM ? NotSent.Cause.PERMANENT : NotSent.Cause.TRANSIENT,
                    redact(result.errors()));
        } else if (!result.succeeded() || !result.output().startsWith("{")) {
            throw new IllegalStateException("mongosh in " + Pods.name(pod) + " exited with " + result.exitCode() + "; "
                    + Redactor.quote(result.errors()));
        }
        JsonNode reply = Payloads.json().readTree(result.output());
        if (reply.has("noServer")) {
            throw new NotSent(NotSent.Cause.NO_SERVER, "mongod is not running");
        }
        return reply;
    }
}
