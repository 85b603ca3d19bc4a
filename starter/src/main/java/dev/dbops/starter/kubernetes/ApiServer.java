package dev.dbops.starter.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import dev.dbops.failure.NetworkErrors;
import dev.dbops.resource.Protocol;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** The Kubernetes API server of the current kubeconfig context, or of the pod's service account. */
final class ApiServer implements AutoCloseable {
    private static final int CONNECT_MILLIS = 4_000;
    /** Longer than the gateway holds a long poll. */
    private static final int RESPONSE_SECONDS = 35;

    private final Config config;
    private final HttpClient http;
    private final ThreadGroup threads = new ThreadGroup("kubernetes");

    ApiServer(Config config) {
        this.config = config;
        config.setUserAgent("dbops-cli");
        config.setConnectionTimeout(CONNECT_MILLIS);
        config.setRequestRetryBackoffLimit(0);
        // The client's threads join the group of the thread that builds it, which lets close() reach them.
        this.http = CompletableFuture.supplyAsync(
                        () -> new JdkHttpClientFactory().newBuilder(config).build(),
                        work -> new Thread(threads, work).start())
                .join();
    }

    /** A response of the API server. */
    record Response(int code, ByteString body, boolean fromGatewayAndFailed) {
        boolean ok() {
            return code / 100 == 2;
        }

        JsonNode json() {
            try {
                return Payloads.json().readTree(body.newInput());
            } catch (IOException notJson) {
                return Payloads.json().missingNode();
            }
        }

        /** Returns the API server's message, without the words that it puts before an admission webhook's. */
        String message() {
            return json().path("message")
                    .asText("HTTP " + code)
                    .replaceFirst("^admission webhook \"[^\"]*\" denied the request: ", "");
        }
    }

    String address() {
        return config.getMasterUrl().replaceAll("/$", "");
    }

    Response get(String path) {
        return send(request(path));
    }

    Response create(String path, JsonNode object) {
        // Without strict validation, a CRD from an older release would silently drop the fields that it does not know.
        return send(request(path + "?fieldValidation=Strict").post("application/json", object.toString()));
    }

    Response post(String path, String token, byte[] body) {
        return send(request(path).header(Protocol.TOKEN_HEADER, token).post("application/octet-stream", body));
    }

    /** Stops the HTTP client's thread. Otherwise the exiting JVM waits 300 ms for it, as it is blocked in a system call. */
    @Override
    public void close() {
        threads.interrupt();
    }

    private HttpRequest.Builder request(String path) {
        return http.newHttpRequestBuilder().uri(address() + path).timeout(RESPONSE_SECONDS, TimeUnit.SECONDS);
    }

    private Response send(HttpRequest.Builder request) {
        try {
            HttpResponse<byte[]> response =
                    http.sendAsync(request.build(), byte[].class).join();
            return new Response(
                    response.code(),
                    ByteString.copyFrom(requireNonNullElse(response.body(), new byte[0])),
                    !response.headers(Protocol.ERROR_HEADER).isEmpty());
        } catch (CompletionException | KubernetesClientException failure) {
            throw new Unreachable(
                    "cannot reach Kubernetes at " + address() + " (" + NetworkErrors.explain(failure) + ")");
        }
    }
}
