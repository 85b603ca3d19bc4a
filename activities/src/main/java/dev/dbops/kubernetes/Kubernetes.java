package dev.dbops.kubernetes;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One Kubernetes cluster: its API, and a way to run commands in its pods.
 *
 * @param namespaces the namespaces that the worker may operate in; an empty list means all
 */
public record Kubernetes(KubernetesClient api, PodShell shell, List<String> namespaces, Zones zones)
        implements AutoCloseable {
    /** The field manager name that Kubernetes records in managedFields for dbops' writes. */
    public static final String FIELD_MANAGER = "dbops";

    private static final int REQUEST_TIMEOUT_MILLIS = 8_000;

    public Kubernetes(KubernetesClient api, PodShell shell) {
        this(api, shell, List.of(), new Zones(api));
    }

    /** Connects using KUBECONFIG or the pod's service account. The client refuses to send requests for namespaces outside the given list. */
    public static Kubernetes connect(List<String> namespaces) {
        KubernetesClient api = builder(Config.autoConfigure(null), namespaces).build();
        return new Kubernetes(api, new ExecShell(api), namespaces, new Zones(api));
    }

    /** Builds a client that never retries, leaving that to Temporal, so that no call outlasts a heartbeat and no write is repeated blindly. */
    public static KubernetesClientBuilder builder(Config base) {
        return builder(base, List.of());
    }

    private static KubernetesClientBuilder builder(Config base, List<String> namespaces) {
        Config config = new ConfigBuilder(base)
                .withUserAgent(FIELD_MANAGER)
                .withRequestRetryBackoffLimit(0)
                .withRequestTimeout(REQUEST_TIMEOUT_MILLIS)
                .withConnectionTimeout(REQUEST_TIMEOUT_MILLIS)
                .build();
        Interceptor heartbeat = new Interceptor() {
            @Override
            public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
                Heartbeat.beat();
            }
        };
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("heartbeat", heartbeat)
                        .addOrReplaceInterceptor("namespaces", new NamespaceGuard(namespaces)));
    }

    /** Returns the API server's URL for messages, preceded by the kubeconfig context's name if there is one. */
    public String server() {
        Config config = api.getConfiguration();
        String url = config.getMasterUrl().replaceAll("/$", "");
        return config.getCurrentContext() == null
                ? url
                : config.getCurrentContext().getName() + " (" + url + ")";
    }

    @Override
    public void close() {
        api.close();
    }

    /** Refuses API requests outside the worker's namespaces. It is part of the client, so no activity can bypass it. */
    record NamespaceGuard(List<String> served) implements Interceptor {
        private static final Pattern NAMESPACED = Pattern.compile("/(?:api|apis/[^/]+)/[^/]+/namespaces/([^/]+)/");

        @Override
        public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            Matcher path = NAMESPACED.matcher(request.uri().getPath());
            if (!served.isEmpty() && path.find() && !served.contains(path.group(1))) {
                throw new Refusal("this worker does not serve the namespace " + path.group(1) + "; it serves "
                        + Names.list(served) + " (set by the worker's --namespaces flag)");
            }
        }
    }

    /** Finds a pod's zone: from the pod's label on newer Kubernetes, else from its node, if the worker may read nodes. */
    public static final class Zones {
        private static final String LABEL = "topology.kubernetes.io/zone";

        private final Cache<String, Optional<String>> byNode =
                CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();
        private final KubernetesClient api;

        Zones(KubernetesClient api) {
            this.api = api;
        }

        public Optional<String> of(Pod pod) {
            return Pods.label(pod, LABEL)
                    .or(() -> Optional.ofNullable(pod.getSpec().getNodeName())
                            .flatMap(node -> byNode.asMap().computeIfAbsent(node, this::read)));
        }

        private Optional<String> read(String name) {
            try {
                return Optional.ofNullable(api.nodes().withName(name).get()).flatMap(node -> Pods.label(node, LABEL));
            } catch (KubernetesClientException unreadable) {
                return Optional.empty();
            }
        }
    }
}
