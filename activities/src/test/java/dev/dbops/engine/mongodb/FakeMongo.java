package dev.dbops.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** The real scripts, in sh and node, before a replica set of three that only answers as told. db-0 is its primary. */
final class FakeMongo implements PodShell, AutoCloseable {
    static final Mongosh MONGOSH = new Mongosh("db");

    final FakeContainer container;
    final List<Pod> pods = new ArrayList<>();

    /** The pods in which the shell script was started. */
    final List<String> shells = new ArrayList<>();

    private final ObjectNode servers = Payloads.json().createObjectNode();
    private final List<Process> processes = new ArrayList<>();

    FakeMongo(Path root) {
        container = new FakeContainer(root);
        for (String tool : List.of("node", "dd", "mktemp", "mkdir")) {
            Optional<Path> found = FakeContainer.onThisMachine(tool).findFirst();
            assumeTrue(found.isPresent(), "needs " + tool);
            if (!root.resolve("bin/" + tool).toFile().exists()) {
                container.link(tool, found.get());
            }
        }
        container.write("fake-mongosh.js", Scripts.read(FakeMongo.class, "fake-mongosh.js"));
        container.install(
                "mongosh", "echo \"$1 $2 $3 $HOME\" >>\"$ROOT/started\"; exec node \"$ROOT/fake-mongosh.js\" \"$@\"");
        container.process(1, List.of("mongod", "--keyFile", root + "/key"));
        container.env.putAll(Map.of(
                "TMPDIR",
                root.toString(),
                "HOME",
                root + "/data",
                "MONGO_INITDB_ROOT_USERNAME",
                "root",
                "MONGO_INITDB_ROOT_PASSWORD_FILE",
                root + "/password"));
        container.write("password", "first-password\n");
        serverHolds(100);
        IntStream.range(0, 3).forEach(this::add);
    }

    private void add(int member) {
        pods.add(new PodBuilder(FakeContainer.POD)
                .editMetadata()
                .withName("db-" + member)
                .withUid(UUID.randomUUID().toString())
                .endMetadata()
                .withNewStatus()
                .withPodIP(address(member))
                .addNewContainerStatus()
                .withName("db")
                .withNewState()
                .withNewRunning()
                .endRunning()
                .endState()
                .endContainerStatus()
                .endStatus()
                .build());
        accepts(member, "root", "first-password");
        on(member, "hello", "{'setName': 'db', 'isWritablePrimary': %s}".formatted(member == 0));
        on(member, "getCmdLineOpts", "{'argv': ['mongod'], 'parsed': {'replication': {'replSetName': 'db'}}}");
        on(
                member,
                "replSetGetConfig",
                "{'config': {'members': %s}}"
                        .formatted(IntStream.range(0, 3)
                                .mapToObj("{'host': 'db-%d.db:27017', 'votes': 1, 'priority': 1}"::formatted)
                                .toList()));
        on(
                member,
                "replSetGetStatus",
                "{'members': %s}"
                        .formatted(IntStream.range(0, 3)
                                .mapToObj(
                                        each -> "{'name': 'db-%d.db:27017', 'self': %s, 'health': 1, 'stateStr': '%s'}"
                                                .formatted(each, each == member, each == 0 ? "PRIMARY" : "SECONDARY"))
                                .toList()));
    }

    /** An address that is set aside for examples. Nothing is sent to it. */
    static String address(int member) {
        return "192.0.2.1" + member;
    }

    void accepts(int member, String user, String password) {
        servers.withObjectProperty(address(member))
                .withObjectProperty("passwords")
                .put(user, password);
        container.write("servers.json", servers.toString());
    }

    /** The command's name may follow that of a database and a dot. A reply with errmsg is an error. */
    void on(int member, String command, String reply) {
        try {
            JsonNode json = Payloads.json().readTree(reply.replace('\'', '"'));
            servers.withObjectProperty(address(member))
                    .withObjectProperty("replies")
                    .set(command, json);
            container.write("servers.json", servers.toString());
        } catch (IOException notJson) {
            throw new UncheckedIOException(notJson);
        }
    }

    void serverHolds(int mebibytes) {
        container.write(
                "proc/1/status", "Name:\tmongod\nPPid:\t0\nRssAnon:\t" + mebibytes * 1024 + " kB\nRssShmem:\t0 kB\n");
    }

    void limit(int member, String memory) {
        pods.set(
                member,
                new PodBuilder(pods.get(member))
                        .editSpec()
                        .editFirstContainer()
                        .withNewResources()
                        .addToLimits("memory", new Quantity(memory))
                        .endResources()
                        .endContainer()
                        .endSpec()
                        .build());
    }

    ComponentState state() {
        List<String> names = pods.stream().map(Pods::name).toList();
        return new ComponentState(
                new Kubernetes(null, this),
                new ClusterRef("test", "db"),
                "db",
                null,
                pods.get(0),
                pods.get(0).getSpec(),
                names,
                List.copyOf(pods),
                Set.of(),
                "db",
                null);
    }

    ReplicaSet look() {
        ComponentState state = state();
        return new ReplicaSet(Node.askAll(state, MONGOSH), state.expected());
    }

    /** Each as the member's address and the command's JSON. */
    List<String> commands() {
        return container.read("commands").lines().toList();
    }

    @Override
    public Result run(Pod pod, String name, List<String> command, String input, Duration limit) {
        return container.run(pod, name, command, input, limit);
    }

    @Override
    public Dialogue converse(Pod pod, String name, List<String> command) {
        shells.add(Pods.name(pod));
        List<String> words = new ArrayList<>(command);
        words.set(0, container.root + "/bin/sh");
        words.replaceAll(word -> word.replace("/proc/", container.root + "/proc/"));
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectError(container.root.resolve("errors").toFile());
        builder.environment().clear();
        builder.environment().putAll(container.env);
        try {
            Process process = builder.start();
            processes.add(process);
            return new Conversation(process, process.inputReader(UTF_8), container);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Waits for every mongosh that was kept to end by itself. */
    void awaitEnd() {
        processes.forEach(process -> process.onExit().join());
    }

    @Override
    public void close() {
        processes.forEach(FakeMongo::end);
    }

    private static void end(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private record Conversation(Process process, BufferedReader lines, FakeContainer container) implements Dialogue {
        @Override
        public Result ask(String text, String mark, Duration limit) {
            try {
                process.getOutputStream().write(text.getBytes(UTF_8));
                process.getOutputStream().flush();
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    if (line.startsWith(mark)) {
                        return new Result(0, line.substring(mark.length()), "");
                    }
                }
            } catch (IOException ended) {
                // Its exit code says why.
            }
            return new Result(process.onExit().join().exitValue(), "", container.read("errors"));
        }

        @Override
        public boolean ended() {
            return !process.isAlive();
        }

        @Override
        public void close() {
            end(process);
        }
    }
}
