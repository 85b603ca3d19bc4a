package dev.dbops.e2e.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.stream.IntStream;

/** A direct connection to a lab pod's Redis or Sentinel, for tests that must act within milliseconds. */
final class Resp implements AutoCloseable {
    private final Socket socket;
    private final BufferedReader in;

    private Resp(Lab lab, String pod, int port) {
        try {
            socket = new Socket(
                    Lab.API
                            .pods()
                            .inNamespace(lab.namespace)
                            .withName(pod)
                            .get()
                            .getStatus()
                            .getPodIP(),
                    port);
            socket.setSoTimeout(240_000);
            in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        } catch (IOException failure) {
            throw new AssertionError(pod, failure);
        }
    }

    static Resp toRedis(Lab lab, String pod) {
        return new Resp(lab, pod, 6379);
    }

    static Resp toSentinel(Lab lab, String pod) {
        return new Resp(lab, pod, 26379);
    }

    static String redis(Lab lab, String pod, String command) {
        try (Resp redis = toRedis(lab, pod)) {
            return redis.call(command);
        }
    }

    static String sentinel(Lab lab, String pod, String command) {
        try (Resp sentinel = toSentinel(lab, pod)) {
            return sentinel.call(command);
        }
    }

    String call(String command) {
        try {
            socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
        } catch (IOException failure) {
            throw new AssertionError(command, failure);
        }
        return next();
    }

    /** The next reply or message, its parts joined by spaces. */
    String next() {
        try {
            String line = requireNonNullElse(in.readLine(), "-the connection closed");
            assertThat(line).doesNotStartWith("-");
            String rest = line.substring(1);
            if (line.startsWith("*")) {
                return IntStream.range(0, Integer.parseInt(rest))
                        .mapToObj(part -> next())
                        .collect(joining(" "));
            } else if (!line.startsWith("$") || rest.equals("-1")) {
                return rest;
            }
            StringBuilder text = new StringBuilder();
            while (text.length() < Integer.parseInt(rest) + 2) {
                text.append((char) in.read());
            }
            return text.toString().strip();
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }
}
