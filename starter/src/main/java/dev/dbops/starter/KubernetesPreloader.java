package dev.dbops.starter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.MessageLite;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.dbops.resource.Protocol;
import dev.dbops.resource.Protocol.CallError;
import dev.dbops.starter.command.Environment;
import dev.dbops.starter.kubernetes.Installation;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.client.Config;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The part of {@link ClassPreloader} that runs a command through a fake Kubernetes API server on this machine. */
final class KubernetesPreloader {
    /** The fake server has no certificate, so the classes of a TLS handshake are loaded by package. */
    private static final List<String> TLS = List.of(
            "java.base/sun/security/ssl",
            "java.base/sun/security/x509",
            "java.base/sun/security/util",
            "java.base/sun/security/rsa",
            "java.base/sun/security/ec",
            "java.base/sun/security/validator",
            "java.base/sun/security/provider",
            "java.base/sun/security/pkcs12",
            "java.base/com/sun/crypto/provider",
            "java.base/java/security",
            "java.base/javax/crypto",
            "java.base/javax/net/ssl",
            "java.base/jdk/internal/icu",
            "jdk.crypto.ec/sun",
            "java.net.http/jdk/internal/net/http");

    private KubernetesPreloader() {}

    static void runCommand(PrintWriter out, MessageLite description, MessageLite history) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        AtomicBoolean created = new AtomicBoolean();
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            created.compareAndSet(false, path.endsWith("/operations"));
            if (!path.contains(Protocol.CALLS)) {
                send(exchange, 201, "{\"spec\": {\"gateway\": \"\"}}".getBytes(UTF_8));
            } else if (created.get()) {
                send(exchange, 200, (path.endsWith("History") ? history : description).toByteArray());
            } else {
                exchange.getResponseHeaders().set(Protocol.ERROR_HEADER, "true");
                send(
                        exchange,
                        200,
                        Payloads.json().writeValueAsBytes(new CallError(Status.Code.NOT_FOUND, "", false, "")));
            }
        });
        server.start();
        String kubeconfig = """
                current-context: fake
                contexts: [{name: fake, context: {cluster: fake, user: fake}}]
                clusters: [{name: fake, cluster: {server: "http://127.0.0.1:%d"}}]
                users: [{name: fake, user: {token: fake}}]
                """.formatted(server.getAddress().getPort());
        try (Installation installation =
                Installation.find(() -> Config.fromKubeconfig(kubeconfig), Connection.DEFAULT_TASK_QUEUE)) {
            Environment environment = new Environment(
                    InputStream.nullInputStream(),
                    out,
                    out,
                    false,
                    Map.of(),
                    (taskQueue, user) -> installation.temporal());
            Main.run(environment, "switchover", "pg", "-n", "default");
        } catch (Installation.NotFound behindAProxy) {
            // The archive will only lack a few classes.
        } finally {
            server.stop(0);
        }
        for (String folder : TLS) {
            load(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", folder));
        }
    }

    private static void load(Path folder) throws IOException {
        try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                String name = file.subpath(2, file.getNameCount())
                        .toString()
                        .replaceAll("\\.class$", "")
                        .replace('/', '.');
                Class.forName(name, false, ClassLoader.getPlatformClassLoader());
            }
        } catch (ClassNotFoundException unusualRuntime) {
            // The archive will only lack a few classes.
        }
    }

    private static void send(HttpExchange exchange, int code, byte[] body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(code, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
