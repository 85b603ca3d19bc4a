package dev.dbops.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.DbopsWorker;
import dev.dbops.worker.notify.Webhook;
import io.fabric8.kubernetes.api.model.Event;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A worker of its own, and an endpoint on a loopback port. */
class NotificationTest extends SimulatedTest {
    private static final String SECRET = "hooks/T0-secret";

    private final BlockingQueue<JsonNode> posts = new LinkedBlockingQueue<>();
    private final Queue<Integer> answers = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Boolean> answering = new CompletableFuture<>();
    private final Map<String, List<String>> headers = new ConcurrentHashMap<>();
    private HttpServer endpoint;
    private Kubernetes kubernetes;
    private DbopsWorker worker;

    @BeforeEach
    void start() throws IOException {
        namespace.create(Manifests.cluster("db", 2));
        endpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        endpoint.createContext("/" + SECRET, exchange -> {
            posts.add(Payloads.json().readTree(exchange.getRequestBody()));
            answering.join();
            exchange.getResponseHeaders().putAll(headers);
            exchange.sendResponseHeaders(requireNonNullElse(answers.poll(), 200), -1);
            exchange.close();
        });
        endpoint.start();
        kubernetes = SANDBOX.kubernetes().connect();
        startWorker();
    }

    private void startWorker() {
        worker = new DbopsWorker(SANDBOX.temporal().client(), namespace.name(), kubernetes);
        worker.postTo(webhook("http://127.0.0.1:" + endpoint.getAddress().getPort() + "/" + SECRET + "\n"));
        worker.start();
    }

    @AfterEach
    void stop() {
        answering.complete(true);
        worker.close();
        kubernetes.close();
        endpoint.stop(0);
    }

    @Test
    void theApprovalRequestAndTheEndArePostedOnceEachWithUsersTextKeptText() throws InterruptedException {
        answering.complete(true);
        succeed(onOwnWorker("switchover db --dry-run"));
        String id = detach(onOwnWorker("switchover db --approval start --reason <!channel>&@here"));

        JsonNode request = next();
        assertThat(request.path("event").asText()).isEqualTo("approval");
        assertThat(request.path("text").asText())
                .contains("is waiting for approval to start", "&lt;!channel&gt;&amp;@\u200bhere")
                .endsWith("dbops approve " + id);
        assertThat(request.at("/status/steps")).isNotEmpty();
        assertThat(SANDBOX.dbops("list", "db", "-n", namespace.name(), "--task-queue", namespace.name())
                        .out())
                .contains(" awaited ");
        SANDBOX.dbops("approve", id, "--by", "ana");
        OperationStatus done = watch(id, 0);

        assertThat(Payloads.json().convertValue(next().path("status"), OperationStatus.class))
                .isEqualTo(done);
        assertThat(SANDBOX.dbops("list", "db", "-n", namespace.name(), "--task-queue", namespace.name())
                        .out())
                .contains(" by ana ");
        assertThat(namespace.all(Event.class))
                .extracting(event -> event.getReason() + " " + event.getMessage())
                .anyMatch(event ->
                        event.startsWith("SwitchoverAwaitingApproval") && event.contains("dbops approve " + id))
                .anyMatch(
                        event -> event.startsWith("SwitchoverApproved") && event.endsWith("given by ana (unverified)"));
        worker.close();
        assertThat(posts).isEmpty();
    }

    @Test
    void anEndpointThatHangsHoldsNoOperationUpAndIsInNoHistory() throws InterruptedException {
        succeed(onOwnWorker("switchover db"));
        next();

        String id = succeed(onOwnWorker("switchover db")).id();

        assertThat(SANDBOX.temporal().client().fetchHistory(id).getHistory().toString())
                .contains("Switchover")
                .doesNotContain("T0-secret", "127.0.0.1");
    }

    @Test
    void aBusyEndpointIsTriedAgainAndOneThatRefusesIsNot() throws InterruptedException {
        answering.complete(true);
        answers.addAll(List.of(429, 404));

        refuse(onOwnWorker("switchover db --candidate absent"));

        assertThat(next().path("text").asText())
                .isEqualTo(next().path("text").asText())
                .contains(": Refused: ");
        worker.close();
        assertThat(posts).isEmpty();
    }

    @Test
    void aNoticeThatWasRateLimitedOutlivesItsWorkerAndKeepsToRetryAfter() throws InterruptedException {
        answering.complete(true);
        answers.add(429);
        headers.put("Retry-After", List.of("8"));
        long before = System.nanoTime();
        String id = detach(onOwnWorker("switchover db --approval start"));
        next();

        worker.close();
        startWorker();

        assertThat(next().path("text").asText()).endsWith("dbops approve " + id);
        assertThat(Duration.ofNanos(System.nanoTime() - before)).isGreaterThan(Duration.ofSeconds(8));
        String run = SANDBOX.temporal()
                .client()
                .newUntypedWorkflowStub(id)
                .describe()
                .getExecution()
                .getRunId();
        String delivery = "notify-" + run + "-approval-0";
        assertThat(SANDBOX.temporal()
                        .client()
                        .fetchHistory(delivery)
                        .getHistory()
                        .toString())
                .doesNotContain("T0-secret", "127.0.0.1");
    }

    @Test
    void aMalformedAddressIsRefusedWithoutBeingShown() {
        assertThat(List.of(
                        "example.invalid/" + SECRET,
                        "https://example.invalid/a b/" + SECRET,
                        "ftp://example.invalid/" + SECRET,
                        "https://me:T0-secret@example.invalid/"))
                .allSatisfy(address -> assertThatThrownBy(() -> webhook(address))
                        .isInstanceOf(Refusal.class)
                        .hasNoCause()
                        .hasMessageNotContaining("secret"));
    }

    private static Webhook webhook(String address) {
        return Webhook.from(Map.of(Webhook.VARIABLE, address)).orElseThrow();
    }

    private String onOwnWorker(String command) {
        return command + " --task-queue " + namespace.name();
    }

    private JsonNode next() throws InterruptedException {
        return requireNonNull(posts.poll(1, TimeUnit.MINUTES), "nothing was posted");
    }
}
