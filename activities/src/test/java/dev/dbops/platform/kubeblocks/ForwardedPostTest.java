package dev.dbops.platform.kubeblocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.kubernetes.Kubernetes;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test plays the API server's end of the port-forward WebSocket. */
class ForwardedPostTest {
    private static final int DATA = 0;
    private static final int ERRORS = 1;
    private static final int CLOSE_FRAME = 0x88;
    /** Several of fabric8's chunks, and more bytes than characters. */
    private static final String BODY = "{\"text\":\"" + "é".repeat(6000) + "\"}";

    private KubernetesClient api;
    private Socket socket;
    private DataInputStream in;
    private String handshake = "";
    private CompletableFuture<Agent.Reply> reply;

    @BeforeEach
    void send() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(30_000);
            Config config = Config.empty();
            config.setMasterUrl("http://localhost:" + server.getLocalPort() + "/");
            api = Kubernetes.builder(config).build();
            Pod pod = new PodBuilder()
                    .withNewMetadata()
                    .withNamespace("shop")
                    .withName("db-0")
                    .endMetadata()
                    .build();
            reply = ForwardedPost.send(api, pod, 3501, "/action", BODY);
            socket = server.accept();
        }
        socket.setSoTimeout(30_000);
        in = new DataInputStream(socket.getInputStream());
        while (!handshake.endsWith("\r\n\r\n")) {
            handshake += (char) in.readUnsignedByte();
        }
    }

    @AfterEach
    void close() throws IOException {
        socket.close();
        api.close();
    }

    @Test
    void aLongRequestArrivesWholeAndTheConnectionClosesAfterTheResponse() throws Exception {
        assertThat(handshake).startsWith("GET /api/v1/namespaces/shop/pods/db-0/portforward?ports=3501 ");
        assertThat(acceptRequest()).startsWith("POST /action HTTP/1.1\r\n").contains("Content-Length: 12011\r\n");

        write(DATA, "HTTP/1.1 200 OK\r\nContent-Length: 14\r\n\r\n{\"error\"");
        write(DATA, ":\"é\"}");

        assertThat(reply.get(30, SECONDS).status()).isEqualTo(200);
        assertThat(reply.get().body().path("error").asText()).isEqualTo("é");
        assertThat(in.read()).isEqualTo(CLOSE_FRAME);
    }

    @Test
    void aRefusedUpgradeGivesItsStatusCode() throws Exception {
        socket.getOutputStream().write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));

        assertThat(reply.get(30, SECONDS).status()).isEqualTo(403);
    }

    @Test
    void theKubeletsErrorIsReported() throws Exception {
        acceptRequest();
        write(ERRORS, "connection refused");

        assertThatThrownBy(() -> reply.get(30, SECONDS)).hasMessageContaining("connection refused");
    }

    @Test
    void aTruncatedResponseIsAnError() throws Exception {
        acceptRequest();
        write(DATA, "HTTP/1.1 200 OK\r\nContent-Length: 14\r\n\r\n{");
        socket.getOutputStream().write(new byte[] {(byte) CLOSE_FRAME, 0});

        assertThatThrownBy(() -> reply.get(30, SECONDS)).hasMessageContaining("before the response was complete");
    }

    @Test
    void cancellingClosesTheConnection() throws Exception {
        acceptRequest();
        reply.cancel(true);

        assertThat(in.read()).isEqualTo(CLOSE_FRAME);
    }

    private String acceptRequest() throws Exception {
        String key = handshake.replaceFirst("(?is).*sec-websocket-key: (\\S+).*", "$1");
        byte[] digest = MessageDigest.getInstance("SHA-1")
                .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(ISO_8859_1));
        String upgrade = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                + "Sec-WebSocket-Protocol: v4.channel.k8s.io\r\nSec-WebSocket-Accept: "
                + Base64.getEncoder().encodeToString(digest) + "\r\n\r\n";
        socket.getOutputStream().write(upgrade.getBytes(ISO_8859_1));
        // Each channel begins with two bytes for the port number.
        write(DATA, "pp");
        write(ERRORS, "pp");
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        while (!request.toString(UTF_8).endsWith(BODY)) {
            int length = in.readUnsignedShort() & 0x7f;
            length = length == 126 ? in.readUnsignedShort() : length;
            byte[] mask = in.readNBytes(4);
            byte[] frame = in.readNBytes(length);
            for (int i = 1; i < length; i++) {
                request.write(frame[i] ^ mask[i % 4]);
            }
        }
        return request.toString(UTF_8);
    }

    private void write(int channel, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        socket.getOutputStream().write(new byte[] {(byte) 0x82, (byte) (bytes.length + 1), (byte) channel});
        socket.getOutputStream().write(bytes);
    }
}
