package dev.dbops.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Role;
import dev.dbops.describe.Description;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.Main;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.command.Environment;
import dev.dbops.temporal.Connection;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A namespace of its own in the running lab, used as a user would: through kubectl and ./dbops. */
public final class Lab implements AutoCloseable {
    public static final String DBOPS = Shell.ROOT.resolve("dbops").toString();
    public static final KubernetesClient API = new KubernetesClientBuilder().build();

    private static final Pattern BUILT_ON_DEMAND =
            Pattern.compile("image: \"?lab\\.local/(trixie|etcd|postgres|mongodb[-a-z]*|mysql[-a-z0-9.]*|mariadb):");
    private static final Map<String, WorkflowClient> CLIENTS = new ConcurrentHashMap<>();

    public final String namespace = "e2e-" + UUID.randomUUID().toString().substring(0, 8);

    private final Map<String, String> env = new HashMap<>();
    public final Ledger ledger = new Ledger(this, env);
    public final AuditLog audit = new AuditLog(namespace);

    private String launcher = DBOPS;

    public Lab() {
        this(LabWorker.shared());
    }

    public Lab(LabWorker worker) {
        this(worker.taskQueue);
    }

    /** For a test that starts a worker by other means, on the task queue that is named as the namespace is. */
    public static Lab withOwnTaskQueue() {
        Lab lab = new Lab("");
        lab.setEnv("DBOPS_TASK_QUEUE", lab.namespace);
        return lab;
    }

    private Lab(String taskQueue) {
        env.put("DBOPS_TASK_QUEUE", taskQueue);
        env.put("TEMPORAL_ADDRESS", "127.0.0.1:7233");
        Shell.run("kubectl", "create", "namespace", namespace).expect(0);
        Shell.eventually(() -> assertThat(API.serviceAccounts()
                        .inNamespace(namespace)
                        .withName("default")
                        .get())
                .isNotNull());
    }

    /** Sends later commands to this worker. */
    public void use(LabWorker worker) {
        env.put("DBOPS_TASK_QUEUE", worker.taskQueue);
    }

    /** Runs later commands with this build's command line: {@link #DBOPS} or {@link Release#launcher}. */
    public void useCommandLine(String launcher) {
        this.launcher = launcher;
    }

    /** Sets a variable for later commands, such as TEMPORAL_ADDRESS. */
    public void setEnv(String name, String value) {
        env.put(name, value);
    }

    /** The text of a file in e2e/clusters. */
    public static String manifest(String name) {
        try {
            return Files.readString(Shell.ROOT.resolve("e2e/clusters/" + name + ".yaml"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Builds an image that only some tests use, such as "trixie", unless the lab has it. */
    public static void needImage(String name) {
        Shell.run(Shell.ROOT.resolve("e2e/lab").toString(), "need", name).expect(0);
    }

    /** First gives the lab the images that the manifest names. */
    public void apply(String yaml) {
        BUILT_ON_DEMAND
                .matcher(yaml)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .forEach(Lab::needImage);
        Shell.run(env, yaml, List.of("kubectl", "-n", namespace, "apply", "-f", "-"))
                .expect(0);
    }

    /** Applies a manifest and waits until dbops sees the cluster healthy. */
    public Lab with(String cluster, String yaml) {
        apply(yaml);
        awaitHealthy(cluster);
        return this;
    }

    public String kubectl(String... args) {
        return Shell.run(env, "", words(List.of("kubectl", "-n", namespace), args))
                .expect(0)
                .out()
                .strip();
    }

    /** Asks once, through kubectl, because fabric8 would hide a 500 by trying again. */
    public Shell.Result evict(String pod, String deleteOptions) {
        String eviction = """
                {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}, "deleteOptions": %s}
                """.formatted(pod, deleteOptions);
        String path = "/api/v1/namespaces/" + namespace + "/pods/" + pod + "/eviction";
        return Shell.run(Map.of(), eviction, List.of("kubectl", "create", "--raw", path, "-f", "-"));
    }

    /** Runs a shell command in a pod's first container. */
    public String exec(String pod, String script) {
        return kubectl("exec", pod, "--", "sh", "-c", script);
    }

    /** A verb that takes a cluster, in this namespace. */
    public Shell.Result dbops(String... args) {
        return Shell.run(env, "", command(args));
    }

    /** A verb that takes an id, or anything else that needs no namespace. */
    public Shell.Result byId(String... args) {
        return Shell.run(env, "", words(List.of(launcher), args));
    }

    /** Submits an operation and returns its id. */
    public String detach(String... args) {
        return Shell.run(env, "", words(command(args), "--detach", "-o", "json"))
                .expect(0)
                .json()
                .path("id")
                .asText();
    }

    /** The command line, without the cost of a process. */
    public Shell.Result inProcess(List<String> words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Environment environment = new Environment(
                InputStream.nullInputStream(),
                new PrintWriter(out),
                new PrintWriter(err),
                false,
                env,
                () -> temporal().client());
        return new Shell.Result(Main.run(environment, words.toArray(String[]::new)), out.toString(), err.toString());
    }

    public List<String> command(String... args) {
        return words(words(List.of(launcher), args), "-n", namespace);
    }

    /** What dbops describe gives, without the cost of a process. */
    public Description describe(String cluster) {
        return temporal().ask("Describe", new ClusterRef(namespace, cluster), Description.class);
    }

    /** What dbops status gives, likewise. */
    public OperationStatus status(String id) {
        return new Operations(temporal()).status(id);
    }

    public void awaitHealthy(String cluster) {
        Shell.eventually(() -> {
            assertThat(pods(cluster)).allMatch(Pods::ready);
            assertThat(describe(cluster).components())
                    .allSatisfy(component -> assertThat(component.problem()).isNull());
        });
    }

    /** Waits until the operation has started the step whose name begins so. */
    public void awaitStep(String id, String step) {
        Shell.eventually(() -> assertThat(status(id).steps())
                .anyMatch(each -> each.name().startsWith(step) && each.startedAt() != null));
    }

    public String primary(String cluster) {
        List<String> primaries = describe(cluster).components().stream()
                .flatMap(component -> component.members().stream())
                .filter(member -> member.role() == Role.PRIMARY)
                .map(Description.MemberView::name)
                .toList();
        assertThat(primaries).hasSize(1);
        return primaries.get(0);
    }

    public List<Pod> pods(String cluster) {
        return API.pods()
                .inNamespace(namespace)
                .withLabel("app.kubernetes.io/instance", cluster)
                .list()
                .getItems();
    }

    /** Pod names and their UIDs. A Deployment's old pod may linger for a moment after its containers have ended. */
    public Map<String, String> uids(String cluster) {
        return pods(cluster).stream()
                .filter(pod -> !pod.getStatus().getPhase().matches("Succeeded|Failed"))
                .collect(Collectors.toMap(Pods::name, pod -> pod.getMetadata().getUid()));
    }

    public String history(String id) {
        return Shell.run(env, "", List.of("temporal", "workflow", "show", "-w", id, "-o", "json"))
                .expect(0)
                .out();
    }

    /** The history with its payloads decoded, for searching. */
    public String historyText(String id) {
        return temporal()
                .client()
                .streamHistory(id)
                .map(event -> new String(event.toByteArray(), UTF_8))
                .collect(Collectors.joining());
    }

    public void terminate(String id) {
        temporal().client().newUntypedWorkflowStub(id).terminate("by a test");
    }

    private Temporal temporal() {
        return new Temporal(
                CLIENTS.computeIfAbsent(env.getOrDefault("TEMPORAL_ADDRESS", "127.0.0.1:7233"), Connection::local),
                env.get("DBOPS_TASK_QUEUE"));
    }

    private static List<String> words(List<String> first, String... more) {
        return Stream.concat(first.stream(), Stream.of(more)).toList();
    }

    /** Does not wait for the pods' grace periods. */
    @Override
    public void close() {
        Shell.run("kubectl", "delete", "namespace", namespace, "--wait=false");
        Shell.run(
                "kubectl",
                "-n",
                namespace,
                "delete",
                "statefulsets,deployments,pods",
                "--all",
                "--grace-period=1",
                "--wait=false");
    }
}
