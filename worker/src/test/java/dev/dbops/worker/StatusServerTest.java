package dev.dbops.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.uber.m3.util.Duration;
import dev.dbops.failure.Refusal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StatusServerTest {
    private final Readiness readiness = new Readiness();
    private final Metrics metrics = new Metrics();
    private final StatusServer server = new StatusServer("127.0.0.1:0", readiness, metrics);

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void workerThatWaitsOrDrainsIsAliveButNotReady() throws Exception {
        assertThat(get("/healthz")).isEqualTo("200 ok");
        assertThat(get("/readyz")).isEqualTo("503 waiting for Temporal");
        readiness.draining();
        assertThat(get("/readyz")).isEqualTo("503 draining");
        assertThat(get("/healthz")).isEqualTo("200 ok");
        assertThat(get("/readyzz")).startsWith("404");
    }

    @Test
    void operationOfTwentyMinutesFallsIntoABucket() throws Exception {
        metrics.scope.timer("dbops_operation_duration").record(Duration.ofMinutes(20));

        assertThat(get("/metrics"))
                .contains(
                        "dbops_operation_duration_seconds_bucket{le=\"600.0\"} 0",
                        "dbops_operation_duration_seconds_bucket{le=\"1800.0\"} 1");
    }

    @Test
    void addressThatIsTakenOrMalformedIsRefused() {
        for (String address : new String[] {"127.0.0.1:" + server.port(), "127.0.0.1:70000", "9090", ""}) {
            assertThatThrownBy(() -> new StatusServer(address, readiness, metrics))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("--listen");
        }
    }

    private String get(String path) throws Exception {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body().strip();
    }
}
