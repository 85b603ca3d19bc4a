package dev.dbops.platform.kubeblocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.dbops.failure.Failures;
import dev.dbops.platform.Document;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.PortForward;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One HTTP request through a port-forward. fabric8 reads the request from this channel and writes the response to it, so no local port is opened. */
final class ForwardedPost implements ByteChannel {
    private static final int MOST_BYTES = 1 << 20;
    private static final Pattern HEAD =
            Pattern.compile("(?is)HTTP/1\\.\\d (\\d{3}).*?\r\ncontent-length: *(\\d{1,9})(?=\r\n).*?\r\n\r\n");

    private final CompletableFuture<Agent.Reply> reply = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final StringBuilder response = new StringBuilder();
    private final ByteBuffer request;
    private boolean pause = true;

    private ForwardedPost(String request) {
        this.request = UTF_8.encode(request);
    }

    /** Sends an HTTP POST to the pod's port through a port-forward. Cancelling the returned future closes the connection. */
    static CompletableFuture<Agent.Reply> send(KubernetesClient api, Pod pod, int port, String path, String body) {
        ForwardedPost post = new ForwardedPost("POST " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                + "Content-Type: application/json\r\nContent-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n"
                + body);
        PortForward forward = api.pods().resource(pod).portForward(port, post, post);
        var unused = post.closed.thenRun(() -> post.fail(forward));
        var unusedToo = post.reply.whenComplete((reply, failure) -> Utils.closeQuietly(forward));
        return post.reply;
    }

    /** Gives fabric8 the next chunk of the request. Every other call returns 0 bytes to force a 50 ms pause, or fabric8 may silently drop a chunk. */
    @Override
    public int read(ByteBuffer chunk) {
        if (reply.isDone() || !request.hasRemaining()) {
            return -1;
        }
        pause = !pause;
        byte[] bytes = new byte[pause ? 0 : Math.min(chunk.remaining(), request.remaining())];
        request.get(bytes);
        chunk.put(bytes);
        return bytes.length;
    }

    @Override
    public int write(ByteBuffer chunk) {
        int length = chunk.remaining();
        Matcher head = HEAD.matcher(response.append(ISO_8859_1.decode(chunk)));
        if (head.lookingAt() && response.length() - head.end() >= Integer.parseInt(head.group(2))) {
            String body = new String(response.substring(head.end()).getBytes(ISO_8859_1), UTF_8);
            reply.complete(new Agent.Reply(Integer.parseInt(head.group(1)), Document.parse(body)));
        } else if (response.length() > MOST_BYTES) {
            reply.completeExceptionally(new IOException("the response is too long"));
        }
        return length;
    }

    @Override
    public boolean isOpen() {
        return !closed.isDone();
    }

    @Override
    public void close() {
        closed.complete(true);
    }

    /** Ends an unanswered request when the port-forward closes: with the API server's status code if it refused, or else with an exception. */
    private void fail(PortForward forward) {
        Throwable failure = forward.getServerThrowables().stream()
                .findFirst()
                .orElseGet(() -> new IOException("the connection closed before the response was complete"));
        for (Throwable cause : Failures.causes(failure).toList()) {
            if (cause instanceof WebSocketHandshakeException refused) {
                reply.complete(new Agent.Reply(refused.getResponse().code(), MissingNode.getInstance()));
            }
        }
        reply.completeExceptionally(failure);
    }
}
