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

/** mongosh in a member's container, with the login and the certificates that it has there. */
record Mongosh(String container) {
    private static final String RUN = Scripts.read(Mongosh.class, "mongosh.sh");
    private static final String SCRIPT = Stream.of(
                    "connect", "history", "nextstart", "look", "stepdown", "reconfig", "settings", "serve")
            .map(name -> Scripts.read(Mongosh.class, name + ".js"))
            .collect(joining());
    private static final String MARK = "dbops:";
    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final int NO_ROOM = 75;
    private static final int NO_ROOM_YET = 76;

    /** mongosh takes a second to start and a wait asks several times a second, so one is kept for the next question. It ends by itself soon after this. */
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
        SETTINGS
    }

    private record Question(Job job, Record request) {}

    /** MongoDB's own refusal, or the driver's account of why it could not ask. */
    static final class Complaint extends IllegalStateException {
        private static final long serialVersionUID = 1;

        /** MongoDB's; 0 from the driver. */
        final int code;

        /** For deciding by, and never for showing. */
        final String words;

        Complaint(int code, String words) {
            super(says(code, words));
            this.code = code;
            this.words = words;
        }
    }

    /** The question was not put, so another pod may be tried. */
    static final class NotAsked extends IllegalStateException {
        private static final long serialVersionUID = 1;

        enum Cause {
            /** There is no mongosh or no shell, or no memory for it beside the server. */
            LASTING,
            /** Other processes hold the memory for now. */
            PASSING,
            /** No server runs in the container, from which it could learn how to log in. */
            NO_SERVER
        }

        final Cause why;

        NotAsked(Cause why, String words) {
            super(words);
            this.why = why;
        }
    }

    static String says(int code, @Nullable String words) {
        return "MongoDB says: " + harmless(words) + (code == 0 ? "" : " (error " + code + ")");
    }

    /** What may be shown of a message that came from the server, the driver or our own script. */
    static String harmless(@Nullable String words) {
        return words == null ? "" : Redactor.errors(words).orElseGet(() -> Redactor.line(words));
    }

    /** By name, the addresses of those that have one. */
    static Map<String, String> addresses(List<Pod> pods) {
        return pods.stream().filter(pod -> address(pod) != null).collect(toMap(Pods::name, Mongosh::address));
    }

    static String address(Pod pod) {
        return pod.getStatus().getPodIP();
    }

    /** The pods from which to ask, best first. A job reaches its members by address, so any will do. */
    List<Pod> askers(ComponentState state) {
        return state.running(container).stream()
                .sorted(Comparator.comparing(Pods::ready)
                        .thenComparing(this::keeps)
                        .thenComparing(Pods::name)
                        .reversed())
                .toList();
    }

    void run(ComponentState state, Job job, Record request) {
        ask(state, job, request, JsonNode.class);
    }

    <T> T ask(ComponentState state, Job job, Record request, Class<T> answer) {
        NotAsked last = new NotAsked(NotAsked.Cause.NO_SERVER, "no member runs");
        for (Pod pod : askers(state)) {
            try {
                return askIn(state, pod, job, request, answer);
            } catch (NotAsked passedOver) {
                last = passedOver;
            }
        }
        throw last;
    }

    /** Where there was no room for a second mongosh, the first may be free by now. */
    <T> T askIn(ComponentState state, Pod pod, Job job, Record request, Class<T> answer) {
        try {
            return converse(state, pod, job, request, answer);
        } catch (NotAsked notAsked) {
            if (notAsked.why != NotAsked.Cause.PASSING || !keeps(pod)) {
                throw notAsked;
            }
            return converse(state, pod, job, request, answer);
        }
    }

    /** The request travels on standard input, so it may hold secrets. */
    private <T> T converse(ComponentState state, Pod pod, Job job, Record request, Class<T> answer) {
        String key = key(pod);
        Optional<PodShell.Dialogue> kept =
                Optional.ofNullable(IDLE.asMap().remove(key)).filter(found -> !found.ended());
        PodShell.Dialogue dialogue = kept.orElseGet(() -> state.shell()
                .converse(
                        pod,
                        container,
                        List.of(
                                "sh",
                                "-c",
                                RUN,
                                "dbops-mongosh",
                                String.valueOf(SCRIPT.getBytes(UTF_8).length),
                                String.valueOf(memoryLimitKib(pod)))));
        boolean keep = false;
        try {
            JsonNode reply = reply(
                    pod,
                    dialogue.ask(
                            (kept.isPresent() ? "" : SCRIPT) + Payloads.json().valueToTree(new Question(job, request))
                                    + "\n",
                            MARK,
                            LIMIT));
            keep = IDLE.asMap().putIfAbsent(key, dialogue) == null;
            if (reply.has("error")) {
                throw new Complaint(
                        reply.path("code").asInt(), reply.path("error").asText());
            }
            return Payloads.json().treeToValue(reply.path("value"), answer);
        } catch (JsonProcessingException unreadable) {
            throw new IllegalStateException("mongosh's answer cannot be read");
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

    private boolean keeps(Pod pod) {
        return IDLE.getIfPresent(key(pod)) != null;
    }

    private String key(Pod pod) {
        return pod.getMetadata().getUid() + container;
    }

    private static JsonNode reply(Pod pod, PodShell.Result result) throws JsonProcessingException {
        if (result.foundNoProgram()) {
            throw new NotAsked(NotAsked.Cause.LASTING, "its image has no mongosh");
        } else if (result.exitCode() == NO_ROOM || result.exitCode() == NO_ROOM_YET) {
            throw new NotAsked(
                    result.exitCode() == NO_ROOM ? NotAsked.Cause.LASTING : NotAsked.Cause.PASSING,
                    harmless(result.errors()));
        } else if (!result.succeeded() || !result.output().startsWith("{")) {
            throw new IllegalStateException("mongosh in " + Pods.name(pod) + " exited with " + result.exitCode() + "; "
                    + Redactor.quote(result.errors()));
        }
        JsonNode reply = Payloads.json().readTree(result.output());
        if (reply.has("noServer")) {
            throw new NotAsked(NotAsked.Cause.NO_SERVER, "mongod does not run");
        }
        return reply;
    }
}
