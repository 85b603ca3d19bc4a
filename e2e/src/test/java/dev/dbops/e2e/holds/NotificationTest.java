package dev.dbops.e2e.holds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import dev.dbops.operation.OperationStatus;
import dev.dbops.temporal.Payloads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A worker process with a webhook on a loopback port, which answers, then hangs, then is gone. */
@Tag("core")
class NotificationTest {
    private static final String SECRET = "T0-B0-secret";

    @Test
    void theEndpointIsToldAndWhateverBefallsItDelaysNothing() throws IOException {
        List<JsonNode> posts = new CopyOnWriteArrayList<>();
        AtomicBoolean hangs = new AtomicBoolean();
        HttpServer endpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        endpoint.createContext("/" + SECRET, exchange -> {
            posts.add(Payloads.json().readTree(exchange.getRequestBody()));
            if (!hangs.get()) {
                exchange.sendResponseHeaders(200, -1);
                exchange.close();
            }
        });
        endpoint.start();
        String host = "127.0.0.1:" + endpoint.getAddress().getPort();
        try (LabWorker worker = new LabWorker(
                        Map.of("DBOPS_WEBHOOK_URL", "http://" + host + "/" + SECRET), "--listen", "127.0.0.1:0");
                Lab lab = new Lab(worker)) {
            lab.kubectl("create", "deployment", "app", "--image=lab.local/busybox:1", "--replicas=0");

            String id = lab.detach("stop", "app", "--approval", "start");
            Shell.eventually(() -> assertThat(posts).hasSize(1));
            String command = posts.get(0).path("text").asText().replaceFirst("(?s).*To approve: dbops ", "");
            lab.byId((command + " --by ana").split(" ", -1)).expect(0);
            Shell.eventually(() -> assertThat(posts)
                    .extracting(post -> post.path("event").asText() + " "
                            + post.at("/status/phase").asText())
                    .containsExactly("approval Pending", "ended Succeed"));
            assertThat(lab.kubectl("get", "events")).contains("StopAwaitingApproval", "given by ana");
            String metrics = "http://127.0.0.1:" + worker.logText().replaceFirst("(?s).*metrics on port (\\d+).*", "$1")
                    + "/metrics";
            Shell.eventually(() -> assertThat(Shell.run("curl", "-s", metrics).out())
                    .containsPattern("dbops_approval_requests_total.* 1")
                    .containsPattern("dbops_approvals_total.*by=.ana.*outcome=.given.* 1"));

            hangs.set(true);
            lab.dbops("stop", "app").expect(0);
            Shell.eventually(() -> assertThat(posts).hasSize(3));
            String whileHanging = lab.dbops("stop", "app", "-o", "json")
                    .expect(0)
                    .json()
                    .path("id")
                    .asText();
            Shell.eventually(() -> assertThat(worker.logText()).contains("it did not answer within 10s"));
            endpoint.stop(0);
            String whileDead = lab.dbops("stop", "app", "-o", "json")
                    .expect(0)
                    .json()
                    .path("id")
                    .asText();
            Shell.eventually(() -> assertThat(worker.logText()).contains(whileDead + ": it could not be reached"));

            for (String each : List.of(whileHanging, whileDead)) {
                OperationStatus status = lab.status(each);
                System.out.println(each + " took " + Duration.between(status.createdAt(), status.finishedAt()));
                assertThat(Duration.between(status.createdAt(), status.finishedAt()))
                        .isLessThan(Duration.ofSeconds(10));
            }
            assertThat(List.of(
                            worker.logText(),
                            lab.historyText(id),
                            lab.historyText(whileDead),
                            lab.kubectl("get", "events")))
                    .allSatisfy(text -> assertThat(text).isNotEmpty().doesNotContain(SECRET, host));
        } finally {
            endpoint.stop(0);
        }
    }
}
