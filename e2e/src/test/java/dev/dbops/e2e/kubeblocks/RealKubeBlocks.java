package dev.dbops.e2e.kubeblocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.ChartWorker;
import dev.dbops.e2e.Crds;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A real controller of KubeBlocks, running against the lab, with a namespace and a worker that has only the chart's
 * rights. See docs/testing.md for what DBOPS_KUBEBLOCKS must hold.
 */
public final class RealKubeBlocks implements AutoCloseable {
    final Path folder;
    public final Lab lab;

    private final Deque<Runnable> cleanUp = new ArrayDeque<>();
    private ChartWorker worker;

    /** Skips the test where that version is absent. */
    public RealKubeBlocks(String version) {
        folder = Path.of(System.getenv().getOrDefault("DBOPS_KUBEBLOCKS", "absent"), version)
                .toAbsolutePath();
        assumeTrue(
                Files.isExecutable(folder.resolve("manager")),
                "skipped: DBOPS_KUBEBLOCKS has no " + version + "/manager");
        assumeTrue(
                Lab.API.getApiGroup("apps.kubeblocks.io") == null,
                "skipped: KubeBlocks is installed, and its CRDs would be replaced");
        lab = Lab.withOwnTaskQueue();
        cleanUp.push(lab::close);
    }

    void start(Map<String, String> env, String... flags) throws IOException {
        String crds = folder.resolve("crds").toString();
        cleanUp.push(() -> Shell.run("kubectl", "delete", "--ignore-not-found", "-f", crds));
        cleanUp.push(this::dropFinalizers);
        Shell.run("kubectl", "create", "-f", crds).expect(0);
        Crds.awaitEstablished("-f", crds);
        ProcessBuilder builder = new ProcessBuilder(
                        folder.resolve("manager").toString(),
                        "--metrics-bind-address=0",
                        "--health-probe-bind-address=0",
                        "--extensions=false",
                        "--zap-devel=false")
                .redirectErrorStream(true)
                .redirectOutput(Shell.ROOT
                        .resolve("e2e/target/kubeblocks-" + lab.namespace + ".log")
                        .toFile());
        builder.command().addAll(List.of(flags));
        builder.environment().putAll(env);
        builder.environment().put("CM_NAMESPACE", lab.namespace);
        Process controller = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(controller::destroyForcibly));
        cleanUp.push(() -> controller.destroyForcibly().onExit().join());
        worker = new ChartWorker(lab, "kubeblocks");
        cleanUp.push(worker::close);
    }

    /** For 1.0, whose pods need its agent's image and a role to report with. */
    public void startWithAgent() throws IOException {
        try (Stream<Path> images = Files.list(folder.resolve("images"))) {
            images.forEach(image -> Shell.run(Shell.ROOT.resolve("e2e/lab").toString(), "load", image.toString())
                    .expect(0));
        }
        lab.kubectl(
                "create",
                "clusterrole",
                "kubeblocks-cluster-pod-role",
                "--verb=create,get,update",
                "--resource=events");
        cleanUp.push(() -> Shell.run("kubectl", "delete", "clusterrole", "kubeblocks-cluster-pod-role"));
        start(
                Map.of(
                        "KUBEBLOCKS_TOOLS_IMAGE",
                        "lab.local/kubeblocks-tools:1",
                        "KUBEBLOCKS_IMAGE_PULL_POLICY",
                        "IfNotPresent"),
                "--managed-namespaces=" + lab.namespace);
    }

    /** Takes the rules that name this resource from the worker, until the result is run. */
    Runnable forbid(String resource) {
        return worker.forbid(resource);
    }

    /** Applies a file of e2e/kubeblocks. */
    public void apply(String name) {
        lab.apply(read("e2e/kubeblocks/" + name + ".yaml")
                .replace("namespace: NAMESPACE", "namespace: " + lab.namespace));
    }

    JsonNode cluster(String name) {
        return new Shell.Result(0, lab.kubectl("get", "clusters.apps.kubeblocks.io", name, "-o", "json"), "").json();
    }

    public void awaitRunning(String name) {
        lab.kubectl(
                "wait",
                "--for=jsonpath={.status.phase}=Running",
                "clusters.apps.kubeblocks.io/" + name,
                "--timeout=7m");
        lab.awaitHealthy(name);
    }

    /** Runs a verb that takes a cluster, and returns all that it printed. */
    String dbops(int exit, String words) {
        return lab.inProcess(List.of((words + " -n " + lab.namespace).split(" ")))
                .expect(exit)
                .all();
    }

    /** Runs an operation to its success, and returns its id. */
    String succeed(String words) {
        return lab.inProcess(List.of((words + " -o json -n " + lab.namespace).split(" ")))
                .expect(0)
                .json()
                .path("id")
                .asText();
    }

    void undo(String id) {
        lab.inProcess(List.of("undo", id)).expect(0);
    }

    /** @param client the ledger's name for the kind of database */
    void losesNothing(String client, String what, Runnable work) {
        JsonNode cost = lab.ledger.whileWriting(client, 3, work);
        System.out.println("ledger " + what + ": " + cost);
        assertThat(cost.path("lost").asInt(-1)).as("acknowledged writes lost").isZero();
    }

    /** The controller has gone, so nobody else would. */
    private void dropFinalizers() {
        Shell.run("sh", "-c", """
                kinds=$(kubectl api-resources -o name | grep kubeblocks.io | paste -sd,)
                kubectl -n "$0" get "$kinds,configmaps,secrets,services,pvc,pods,sts,pdb,sa,roles,rolebindings,jobs" -o json |
                  python3 -c 'import json, sys
                for o in json.load(sys.stdin)["items"]:
                    if any("kubeblocks" in f for f in o["metadata"].get("finalizers", [])):
                        print(o["kind"] + "." + o["apiVersion"].rpartition("/")[0] + "/" + o["metadata"]["name"])' |
                  xargs -r kubectl -n "$0" patch --type=merge -p '{"metadata": {"finalizers": null}}'
                """, lab.namespace).expect(0);
    }

    private static String read(String path) {
        try {
            return Files.readString(Shell.ROOT.resolve(path));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        cleanUp.forEach(Runnable::run);
    }
}
