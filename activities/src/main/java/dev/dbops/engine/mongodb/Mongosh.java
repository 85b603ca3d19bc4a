package dev.dbops.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Site;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** mongosh in a member's container, with the login and the certificates that it has there. */
record Mongosh(String container) {
    private static final String RUN = Scripts.read(Mongosh.class, "mongosh.sh");
    private static final String SCRIPT = Stream.of("connect", "look", "stepdown", "reconfig", "settings", "serve")
            .map(name -> Scripts.read(Mongosh.class, name + ".js"))
            .collect(joining());
    private static final String MARK = "dbops:";
    private static final Duration LIMIT = Duration.ofSeconds(90);

    /** mongosh takes a second to start and a wait asks several times a second, so one is kept for the next question. It ends by itself soon after this. */
    private static final Cache<String, PodShell.Dialogue> IDLE =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

    enum Job {
        LOOK,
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

        Complaint(int code, String words) {
            super("MongoDB says: " + Redactor.line(words));
            this.code = code;
        }
    }

    /** The container has no mongosh, or no shell. */
    static final class Missing extends IllegalStateException {
        private static final long serialVersionUID = 1;

        Missing() {
            super("its image has no mongosh");
        }
    }

    /** No server runs in the container, from which it could learn how to log in. */
    static final class NoServer extends IllegalStateException {
        private static final long serialVersionUID = 1;

        NoServer() {
            super("mongod does not run");
        }
    }

    static String address(Pod pod) {
        return pod.getStatus().getPodIP();
    }

    /** For a job that reaches its members by address, and so may use a mongosh that already runs in another pod. */
    void run(Site site, Pod pod, Job job, Record request) {
        ask(
                site,
                site.running(container).stream()
                        .filter(each -> IDLE.getIfPresent(key(each)) != null)
                        .findFirst()
                        .orElse(pod),
                job,
                request,
                JsonNode.class);
    }

    /** The request travels on standard input, so it may hold secrets. */
    <T> T ask(Site site, Pod pod, Job job, Record request, Class<T> answer) {
        String key = key(pod);
        Optional<PodShell.Dialogue> kept =
                Optional.ofNullable(IDLE.asMap().remove(key)).filter(found -> !found.ended());
        PodShell.Dialogue dialogue = kept.orElseGet(() -> site.shell()
                .converse(
                        pod,
                        container,
                        List.of("sh", "-c", RUN, "dbops-mongosh", String.valueOf(SCRIPT.getBytes(UTF_8).length))));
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
            throw new IllegalStateException("mongosh's answer cannot be read", unreadable);
        } finally {
            if (!keep) {
                dialogue.close();
            }
        }
    }

    private String key(Pod pod) {
        return pod.getMetadata().getUid() + container;
    }

    private static JsonNode reply(Pod pod, PodShell.Result result) throws JsonProcessingException {
        if (result.foundNoProgram()) {
            throw new Missing();
        } else if (!result.succeeded() || !result.output().startsWith("{")) {
            throw new IllegalStateException("mongosh in " + Pods.name(pod) + " exited with " + result.exitCode() + "; "
                    + Redactor.quote(result.errors()));
        }
        JsonNode reply = Payloads.json().readTree(result.output());
        if (reply.has("noServer")) {
            throw new NoServer();
        }
        return reply;
    }
}
