package dev.dbops.engine.postgres.patroni;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodShell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A switchover whose old primary has shut down, against a fake API server, while Patroni's reply is still to come. */
@Timeout(60)
class EarlyReturnTest {
    private final HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final CompletableFuture<String> reply = new CompletableFuture<>();
    private final List<String> patches = new CopyOnWriteArrayList<>();
    private volatile String labelledBy = "Patroni";
    private volatile String oldPrimary = "{\"state\":\"stopping\",\"role\":\"primary\"}";
    private volatile Supplier<String> candidate = () -> "{\"state\":\"running\",\"role\":\"primary\"}";

    EarlyReturnTest() throws IOException {
        api.createContext("/", this::answer);
        api.start();
    }

    @AfterEach
    void stop() {
        reply.complete("0\n");
        api.stop(0);
    }

    @Test
    void theOldPrimaryLosesItsLabelAndThePromotionEndsTheWait() {
        switchOver();

        assertThat(patches).containsExactly("{\"metadata\":{\"labels\":{\"role\":null},\"resourceVersion\":\"7\"}}");
    }

    @Test
    void aLabelThatPatroniWouldNotPutBackIsLeft() {
        labelledBy = "kubectl-label";

        switchOver();

        assertThat(patches).isEmpty();
    }

    @Test
    void aPrimaryThatIsBackKeepsItsLabelAndFailsTheSwitchoverWhateverPatroniReplied() {
        oldPrimary = "{\"state\":\"running\",\"role\":\"primary\"}";
        candidate = () -> {
            reply.complete("200\nSuccessfully switched over");
            return "{\"state\":\"running\",\"role\":\"replica\"}";
        };

        assertThatThrownBy(this::switchOver)
                .isInstanceOf(PermanentFailure.class)
                .hasMessageContaining("made pg-0 primary again");
        assertThat(patches).isEmpty();
    }

    private void switchOver() {
        PodShell shell = (pod, container, command, input, limit) ->
                new PodShell.Result(0, command.contains("/switchover") ? reply.join() : "exited\n", "");
        PatroniSwitchoverTest.switchOver(api.getAddress().getPort(), shell);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            if (exchange.getRequestMethod().equals("PATCH")) {
                patches.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            }
            String pod = """
                    {"apiVersion":"v1","kind":"Pod","metadata":{"name":"pg-0","uid":"uid-0","resourceVersion":"7",
                    "managedFields":[{"manager":"%s","fieldsV1":{"f:metadata":{"f:labels":{"f:role":{}}}}}]}}""".formatted(labelledBy);
            byte[] body = (!path.contains("/proxy/") ? pod : path.contains("pg-0") ? oldPrimary : candidate.get())
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
