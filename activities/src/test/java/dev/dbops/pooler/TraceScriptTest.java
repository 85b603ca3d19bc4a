package dev.dbops.pooler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.engine.FakeContainer;
import dev.dbops.pooler.PgBouncer.Route;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against a port of the loopback that reads one packet as PostgreSQL would. */
@Timeout(120)
class TraceScriptTest {
    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Route route = new Route("127.0.0.1", String.valueOf(server.getLocalPort()));
    private final PgBouncer.Trace trace = new PgBouncer.Trace(route, "from", "to");
    private final FakeContainer container;
    private final PgBouncer pod;

    /** @param rest all that came after the packet, until the client hung up */
    private record Received(int port, String packet, String rest) {}

    TraceScriptTest(@TempDir Path root) throws IOException {
        container = new FakeContainer(root);
        container.write("dev/shm/.keep", "");
        pod = FakePgBouncer.in(container, "ls", "mkfifo", "mktemp");
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void aTrialNamesItsOwnEndsAndCancelsNoQuery() {
        FakePgBouncer.in(container, "bash");
        CompletableFuture<Received> received = answer("");

        List<PgBouncer.Trace> traces = pod.trace(List.of(route));

        assertThat(traces)
                .containsExactly(new PgBouncer.Trace(
                        route,
                        "0100007F:%04X".formatted(received.join().port()),
                        "0100007F:%04X".formatted(server.getLocalPort())));
        assertThat(HexFormat.of().formatHex(received.join().packet().getBytes(ISO_8859_1)))
                .isEqualTo("04d2162e" + "00".repeat(8));
    }

    @Test
    void aTrialLoginSendsOnlyANameAndHangsUpByItself() {
        FakePgBouncer.in(container, "bash");
        CompletableFuture<Received> received = answer("R");

        List<PgBouncer.LoginProbe> logins = pod.probeLogins(List.of(trace));

        assertThat(logins).singleElement().matches(PgBouncer.LoginProbe::awaitsPassword);
        assertThat(received.join().packet())
                .isEqualTo("\0\3\0\0user\0" + logins.get(0).user() + "\0database\0postgres\0\0");
        assertThat(received.join().rest()).isEmpty();
    }

    @Test
    void aRejectedLoginIsToldApartAndItsWordsAreNotPrinted() {
        FakePgBouncer.in(container, "bash");
        CompletableFuture<Received> unused = answer("E no pg_hba.conf entry");

        assertThat(pod.probeLogins(List.of(trace))).singleElement().matches(login -> !login.awaitsPassword());
        assertThat(container.read("out")).doesNotContain("pg_hba");
    }

    @Test
    void aLoginThatIsRejectedInPlainTextIsBegunAgainWithTls() {
        FakePgBouncer.in(container, "bash");
        container.install("openssl", "echo \"$*\" >\"$ROOT/openssl\"; printf R");
        CompletableFuture<Received> unused = answer("E");

        assertThat(pod.probeLogins(List.of(trace))).singleElement().matches(PgBouncer.LoginProbe::awaitsPassword);
        assertThat(container.read("openssl")).contains("-starttls postgres -connect " + route);
    }

    @Test
    void aRouteThatLeadsNowhereIsLeftOut() {
        container.install("nc", "exit 1");

        assertThat(pod.trace(List.of(route))).isEmpty();
        assertThat(pod.probeLogins(List.of(trace))).isEmpty();
    }

    @Test
    void aServiceThatDropsTheFirstConnectionsIsDialledAgainWithoutWaitingForThem() {
        container.install("nc", """
                echo >>"$ROOT/dialled"
                [ "$(grep -c '' "$ROOT/dialled")" -gt 3 ] || exec sleep 60
                exec /bin/bash -c 'exec 3<>"/dev/tcp/$0/$1" && head -c 16 >&3 && exec cat <&3' "$@"
                """);
        CompletableFuture<Received> unused = answer("");

        assertThat(pod.awaitTrace(List.of(route))).hasSize(1);
    }

    @Test
    void aContainerWithNothingToConnectWithSaysSo() {
        assertThatThrownBy(() -> pod.trace(List.of(route))).hasMessageContaining("neither bash nor nc");
    }

    /** With no reply, it hangs up first. */
    private CompletableFuture<Received> answer(String reply) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (Socket client = server.accept()) {
                        DataInputStream in = new DataInputStream(client.getInputStream());
                        String packet = new String(in.readNBytes(in.readInt() - 4), ISO_8859_1);
                        client.getOutputStream().write(reply.getBytes(ISO_8859_1));
                        return new Received(
                                client.getPort(),
                                packet,
                                reply.isEmpty() ? "" : new String(in.readAllBytes(), ISO_8859_1));
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                },
                task -> new Thread(task).start());
    }
}
