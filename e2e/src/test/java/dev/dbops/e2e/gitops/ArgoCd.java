package dev.dbops.e2e.gitops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Crds;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Argo CD's real controller and repo server, which keep one lab's namespace in sync with a local git repository, with prune and self-heal. */
final class ArgoCd implements AutoCloseable {
    /** Not a database's name, so that tracking by label changes the workloads' instance label. */
    static final String APPLICATION = "shop";

    private static final String FOLDER = System.getenv("DBOPS_ARGOCD");
    private static final String MANIFESTS = """
            apiVersion: v1
            kind: Secret
            metadata: {name: argocd-secret, labels: {app.kubernetes.io/part-of: argocd}}
            stringData: {server.secretkey: lab-only}
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: argocd-lab, labels: {argocd.argoproj.io/secret-type: cluster}}
            stringData: {name: lab, server: "https://kubernetes.default.svc", namespaces: %1$s, config: "{}"}
            ---
            apiVersion: argoproj.io/v1alpha1
            kind: AppProject
            metadata: {name: default}
            spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: %1$s}]}
            ---
            apiVersion: argoproj.io/v1alpha1
            kind: Application
            metadata: {name: %2$s}
            spec:
              project: default
              source: {repoURL: "file://%3$s", path: ., targetRevision: main}
              destination: {server: "https://kubernetes.default.svc", namespace: %1$s}
              syncPolicy: {automated: {prune: true, selfHeal: true}, syncOptions: [ServerSideApply=%4$s]}
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: argocd-cm, labels: {app.kubernetes.io/part-of: argocd}}
            data:
              application.resourceTrackingMethod: %5$s
            %6$s
            """;

    private final Lab lab;
    private final Path home;
    private final Path repository;
    private final List<Process> processes = new ArrayList<>();

    ArgoCd(Lab lab, Path home) {
        this.lab = lab;
        this.home = home;
        this.repository = home.resolve("git");
    }

    static void assumePresent() {
        assumeTrue(
                FOLDER != null
                        && Stream.of("argocd", "redis-server", "crds")
                                .allMatch(name -> Files.exists(Path.of(FOLDER, name))),
                "DBOPS_ARGOCD names no folder with argocd, redis-server and crds");
    }

    /** Starts the programs. {@code identity} may name another KUBECONFIG for the controller. */
    void start(String tracking, boolean serverSide, Map<String, String> identity) throws IOException {
        Shell.run("git", "init", "--initial-branch=main", repository.toString()).expect(0);
        git("commit", "--allow-empty", "-m", "Begin");
        lab.kubectl(
                "apply",
                "--server-side",
                "--force-conflicts",
                "-f",
                Path.of(FOLDER, "crds").toString());
        Crds.awaitEstablished("crd/applications.argoproj.io", "crd/appprojects.argoproj.io");
        lab.apply(MANIFESTS.formatted(
                lab.namespace, APPLICATION, repository, serverSide, tracking, documentedHealthCheck()));

        int redis = freePort();
        int repo = freePort();
        run("redis-server", "redis-server", identity, "--bind 127.0.0.1 --port " + redis);
        String common = "--metrics-port 0 --redis 127.0.0.1:" + redis;
        run(
                "argocd",
                "argocd-repo-server",
                identity,
                common + " --address 127.0.0.1 --metrics-address 127.0.0.1 --disable-tls --port " + repo);
        run(
                "argocd",
                "argocd-application-controller",
                identity,
                common + " --persist-resource-health --repo-server-plaintext --repo-server 127.0.0.1:" + repo + " -n "
                        + lab.namespace);
        awaitSynced();
    }

    /** Commits a file, and waits until Argo CD has applied it. */
    void commit(String file, String yaml) {
        try {
            Files.writeString(repository.resolve(file), yaml);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        git("add", file);
        git("commit", "-m", "Change " + file);
        awaitSynced();
    }

    /** Commits a file's removal, and waits until Argo CD has pruned its objects. */
    void remove(String file) {
        git("rm", file);
        git("commit", "-m", "Remove " + file);
        awaitSynced();
    }

    /** Has Argo CD compare again, and waits until the cluster is as the last commit says. */
    void awaitSynced() {
        String head = git("rev-parse", "HEAD");
        Shell.eventually(() -> {
            lab.kubectl("annotate", "application", APPLICATION, "argocd.argoproj.io/refresh=normal", "--overwrite");
            Shell.pause(Duration.ofSeconds(1));
            JsonNode application = application();
            JsonNode status = application.path("status");
            assertThat(application.at("/metadata/annotations").has("argocd.argoproj.io/refresh"))
                    .as("a refresh is pending")
                    .isFalse();
            assertThat(application.has("operation"))
                    .as("a sync is running: %s", status)
                    .isFalse();
            assertThat(status.at("/sync/revision").asText()).as("%s", status).isEqualTo(head);
            assertThat(status.at("/sync/status").asText()).as("%s", status).isEqualTo("Synced");
        });
    }

    void awaitHealth(String health) {
        Shell.eventually(() ->
                assertThat(application().at("/status/health/status").asText()).isEqualTo(health));
    }

    String healthOf(String resource) {
        return application()
                .at("/status/resources")
                .valueStream()
                .filter(each -> each.path("name").asText().equals(resource))
                .map(each -> each.at("/health/status").asText())
                .findFirst()
                .orElse("");
    }

    /** When the last sync began. It changes with every self-heal. */
    Instant lastSync() {
        return Instant.parse(
                application().at("/status/operationState/startedAt").asText());
    }

    private JsonNode application() {
        return new Shell.Result(0, lab.kubectl("get", "application", APPLICATION, "-o", "json"), "").json();
    }

    private String git(String... args) {
        List<String> command = new ArrayList<>(
                List.of("git", "-C", repository.toString(), "-c", "user.name=lab", "-c", "user.email=lab@lab.local"));
        command.addAll(List.of(args));
        return Shell.run(Map.of(), "", command).expect(0).out().strip();
    }

    /** Runs in the lab's network, which has no route off the machine, because the controller serves its metrics on every address. */
    private void run(String program, String role, Map<String, String> identity, String flags) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "nsenter", "--net=/run/netns/kubelab", Path.of(FOLDER, program).toString()));
        command.addAll(List.of(flags.split(" ")));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Shell.ROOT
                        .resolve("e2e/target/" + role + "-" + lab.namespace + ".log")
                        .toFile());
        Map<String, String> env = builder.environment();
        env.putAll(identity);
        env.putAll(Map.of("ARGOCD_BINARY_NAME", role, "ARGOCD_FAKE_IN_CLUSTER", "true", "ARGOCD_GPG_ENABLED", "false"));
        env.put("ARGOCD_ASK_PASS_SOCK", home.resolve("ask.sock").toString());
        Stream.of("HOME", "TMPDIR", "ARGOCD_PLUGINSOCKFILEPATH", "ARGOCD_TLS_DATA_PATH", "ARGOCD_SSH_DATA_PATH")
                .forEach(name -> env.put(name, home.toString()));
        processes.add(builder.start());
    }

    private static String documentedHealthCheck() throws IOException {
        String page = Files.readString(Shell.ROOT.resolve("docs/gitops.md"));
        int start = page.indexOf("  resource.customizations.health.dbops.dev_Operation");
        return page.substring(start, page.indexOf("```", start));
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
