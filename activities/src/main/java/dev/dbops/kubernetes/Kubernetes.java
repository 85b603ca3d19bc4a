package dev.dbops.kubernetes;

import dev.dbops.attempt.Pulse;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;

/** One Kubernetes cluster: its API, and a way to run commands in its pods. */
public record Kubernetes(KubernetesClient api, PodShell shell) implements AutoCloseable {
    /** The name under which Kubernetes records our writes. */
    public static final String FIELD_MANAGER = "dbops";

    private static final int REQUEST_TIMEOUT_MILLIS = 8_000;

    /** From KUBECONFIG or the service account. */
    public static Kubernetes connect() {
        KubernetesClient api = client(Config.autoConfigure(null));
        return new Kubernetes(api, new ExecShell(api));
    }

    /** A client that leaves retries to Temporal, so that no call outlasts a heartbeat and no write is repeated blindly. */
    public static KubernetesClient client(Config base) {
        return builder(base).build();
    }

    /** The same, for a caller that brings its own transport. */
    public static KubernetesClientBuilder builder(Config base) {
        Config config = new ConfigBuilder(base)
                .withUserAgent(FIELD_MANAGER)
                .withRequestRetryBackoffLimit(0)
                .withRequestTimeout(REQUEST_TIMEOUT_MILLIS)
                .withConnectionTimeout(REQUEST_TIMEOUT_MILLIS)
                .build();
        Interceptor heartbeat = new Interceptor() {
            @Override
            public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
                Pulse.beat();
            }
        };
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("heartbeat", heartbeat));
    }

    /** The API server's address, after the kubeconfig context's name where there is one. */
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
}
