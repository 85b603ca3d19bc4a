package dev.dbops.engine.patroni;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Faults;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.Site;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Patroni's REST API. Reads go through the API server's proxy, which is quick. Writes, and reads that the proxy cannot
 * make (client certificates, network policies), run inside the pod, with the credentials that Patroni has there.
 */
public final class PatroniApi {
    private static final String SCRIPT = Scripts.read(PatroniApi.class, "call.py");
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private final Container container;
    private volatile boolean proxyUseless;

    /** An HTTP answer. */
    public record Reply(int status, String body) {}

    PatroniApi(Container container) {
        this.container = container;
    }

    public JsonNode read(Site site, Pod pod, String path) {
        if (!proxyUseless) {
            try {
                return parse(site.api()
                        .raw("/api/v1/namespaces/" + pod.getMetadata().getNamespace() + "/pods/" + scheme() + ":"
                                + Pods.name(pod) + ":" + port() + "/proxy" + path));
            } catch (RuntimeException fault) {
                if (!Faults.hasCode(fault, 403)) {
                    Faults.rethrowUnlessAnswer(fault);
                }
            }
        }
        Reply reply = call(site, pod, "GET", path, null);
        if (reply.status() != 200) {
            throw new IllegalStateException("Patroni answered " + reply.status() + " for " + path);
        }
        proxyUseless = true;
        return parse(reply.body());
    }

    /** Status 0 means that the request was sent and no answer came. Throws where it was not sent, or may not have been. */
    public Reply call(Site site, Pod pod, String method, String path, @Nullable JsonNode body) {
        PodShell.Result result = site.shell()
                .run(
                        pod,
                        container.getName(),
                        List.of("python3", "-c", SCRIPT, method, path),
                        body == null ? null : body + "\n",
                        LIMIT);
        String[] lines = result.output().split("\n", 2);
        if (!result.succeeded() || lines.length < 2) {
            throw new IllegalStateException(
                    "Patroni's API in " + Pods.name(pod) + " cannot be reached (" + lines[0].strip() + ")");
        }
        return new Reply(Integer.parseInt(lines[0].strip()), lines[1]);
    }

    private static JsonNode parse(@Nullable String body) {
        try {
            JsonNode json = Payloads.json().readTree(requireNonNullElse(body, ""));
            if (json.isObject()) {
                return json;
            }
        } catch (JsonProcessingException notJson) {
            // Its message would quote the body, and Patroni's configuration may hold passwords.
        }
        throw new IllegalStateException("the answer is not Patroni's");
    }

    private String scheme() {
        boolean tls = container.getEnv().stream().anyMatch(env -> env.getName().equals("PATRONI_RESTAPI_CERTFILE"))
                || Stream.of(container.getReadinessProbe(), container.getLivenessProbe())
                        .anyMatch(probe -> probe != null
                                && probe.getHttpGet() != null
                                && "HTTPS".equals(probe.getHttpGet().getScheme()));
        return tls ? "https" : "http";
    }

    private int port() {
        return container.getPorts().stream()
                .filter(port -> String.valueOf(port.getName()).matches("patroni.*|rest-?api"))
                .map(ContainerPort::getContainerPort)
                .findFirst()
                .orElse(8008);
    }
}
