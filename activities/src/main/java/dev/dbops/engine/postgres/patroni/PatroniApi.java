package dev.dbops.engine.postgres.patroni;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A client for Patroni's REST API. Reads go through the Kubernetes API server's pod proxy, which is fast. Writes run inside the pod with Patroni's
 * own credentials, as do reads if client certificates or a network policy block the proxy.
 */
public final class PatroniApi {
    private static final String SCRIPT = Scripts.read(PatroniApi.class, "call.py");
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private static final BlockedProxies BLOCKED = new BlockedProxies(Ticker.systemTicker());

    private final Container container;
    private volatile boolean proxyUseless;

    public record Reply(int status, String body) {}

    PatroniApi(Container container) {
        this.container = container;
    }

    /**
     * Returns the member's status from Patroni's /health. The /patroni endpoint returns the same, but stalls for a second or two while PostgreSQL
     * starts, so it is used only when the state is "unknown" (Patroni has lost its connection to PostgreSQL).
     */
    JsonNode status(ComponentState state, Pod pod) {
        JsonNode status = read(state, pod, "/health");
        return status.path("state").asText().equals("unknown") ? read(state, pod, "/patroni") : status;
    }

    /** Returns the member's status, or the reason that its Patroni did not respond. */
    PatroniView.PatroniMember member(ComponentState state, Pod pod) {
        return Probes.attempt(
                () -> new PatroniView.PatroniMember(pod, status(state, pod), null),
                why -> new PatroniView.PatroniMember(pod, Payloads.json().missingNode(), why));
    }

    public JsonNode read(ComponentState state, Pod pod, String path) {
        long start = System.nanoTime();
        if (!proxyUseless && !BLOCKED.contains(state.cluster())) {
            Optional<JsonNode> proxied = throughProxy(state, pod, path);
            if (proxied.isPresent()) {
                return proxied.get();
            }
        }
        Duration waited = Duration.ofNanos(System.nanoTime() - start);
        Reply reply = call(state, pod, "GET", path, null);
        String problem = reply.status() == 200
                ? "the answer is not Patroni's: expected a JSON object from " + path
                : "Patroni answered " + reply.status() + " for " + path;
        JsonNode json = answerIn(reply).orElseThrow(() -> new IllegalStateException(problem));
        proxyUseless = true;
        BLOCKED.failed(state.cluster(), waited);
        return json;
    }
    /** Calls Patroni from inside the pod. Returns status 0 if the request was sent but not answered. Throws if it may not have been sent. */
    public Reply call(ComponentState state, Pod pod, String method, String path, @Nullable JsonNode body) {
        List<String> command = List.of("python3", "-c", SCRIPT, method, path);
        String input = body == null ? null : body + "\n";
        PodShell.Result result = state.shell().run(pod, container.getName(), command, input, LIMIT);
        String[] lines = result.output().split("\n", 2);
        if (!result.succeeded() || lines.length < 2) {
            throw new IllegalStateException("Patroni's API in " + Pods.name(pod) + " cannot be reached ("
                    + lines[0].strip().replaceFirst("^(TimeoutError|timeout)$", "timed out") + ")");
        }
        return new Reply(Integer.parseInt(lines[0].strip()), lines[1]);
    }

    /** Returns Patroni's timeline history. The reply is a JSON array, which {@link #read} would not take for Patroni's. */
    JsonNode history(ComponentState state, Pod pod) {
        try {
            return Payloads.json()
                    .readTree(call(state, pod, "GET", "/history", null).body());
        } catch (JsonProcessingException notJson) {
            throw new IllegalStateException("Patroni's history cannot be parsed");
        }
    }

    /** Maps each PostgreSQL parameter in Patroni's local configuration to the file or environment variable that sets it. */
    Map<String, String> localParameters(ComponentState state, Pod pod) {
        return answerIn(call(state, pod, "LOCAL", "/", null))
                .orElseThrow(() -> new IllegalStateException("Patroni's own configuration could not be read"))
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    private Optional<JsonNode> throughProxy(ComponentState state, Pod pod, String path) {
        HttpClient http = state.api().getHttpClient();
        String proxy = "api/v1/namespaces/%s/pods/%s:%s:%s/proxy"
                .formatted(pod.getMetadata().getNamespace(), scheme(), Pods.name(pod), port());
        HttpRequest request = http.newHttpRequestBuilder()
                .uri(URLUtils.join(state.api().getMasterUrl().toString(), proxy + path))
                .timeout(state.api().getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
                .build();
        try {
            HttpResponse<String> response = Heartbeat.await(http.sendAsync(request, String.class), LIMIT);
            return answerIn(new Reply(response.code(), requireNonNullElse(response.body(), "")));
        } catch (TimeoutException timeout) {
            return Optional.empty();
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty();
        }
    }

    /** Returns the recognised error phrases in Patroni's reply, or else a kubectl logs command. The rest of the reply may hold a secret. */
    String reason(Reply reply, Pod pod) {
        return Redactor.errors(reply.body())
                .orElse("see " + PodLogs.command(pod, container.getName()) + " for the reason");
    }

    /** The reply's JSON, if it came from Patroni. Patroni's 503 includes the member's state; the API server's own 503 does not. */
    static Optional<JsonNode> answerIn(Reply reply) {
        try {
            return Optional.of(Payloads.json().readTree(reply.body()))
                    .filter(json ->
                            json.isObject() && (reply.status() == 200 || (reply.status() == 503 && json.has("state"))));
        } catch (JsonProcessingException notJson) {
            return Optional.empty(); // the parse error would quote the body, which may hold passwords
        }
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

    /**
     * Remembers the clusters whose pods the Kubernetes API server's proxy cannot reach. When a firewall drops the packets, every activity would
     * otherwise wait for a request timeout before falling back to exec.
     */
    static final class BlockedProxies {
        /** Proxy failures faster than this are not remembered: they are cheap to repeat, and may only mean that Patroni was starting. */
        private static final Duration SLOW = Duration.ofSeconds(2);

        private final Cache<ClusterRef, Boolean> blocked;

        BlockedProxies(Ticker clock) {
            blocked = CacheBuilder.newBuilder()
                    .ticker(clock)
                    .expireAfterWrite(Duration.ofMinutes(10))
                    .maximumSize(10_000)
                    .build();
        }

        /** Records that a request through the API server's proxy failed after the given time, although Patroni responded inside its pod. */
        void failed(ClusterRef cluster, Duration after) {
            if (after.compareTo(SLOW) >= 0) {
                blocked.put(cluster, true);
            }
        }

        boolean contains(ClusterRef cluster) {
            return blocked.getIfPresent(cluster) != null;
        }
    }
}
