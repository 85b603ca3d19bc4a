package dev.dbops.e2e.managementcenter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Crds;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Release;
import dev.dbops.e2e.Shell;
import dev.dbops.managementcenter.CenterPhase;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.ManagementCenterWorkflow;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A namespace, the CRDs, the stand-in image, and a worker that has only the permissions that the manual lists. */
final class CenterLab implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    static final WorkflowClient TEMPORAL = patientClient();
    static final Path OUR_CRD = Shell.ROOT.resolve("deploy/crds/managementcenters.hazelcast.com.yaml");
    private static final Path RESOURCES = Shell.ROOT.resolve("e2e/src/test/resources/management-center");

    final String namespace = "e2e-mc-" + UUID.randomUUID().toString().substring(0, 8);
    private final List<LabWorker> workers = new ArrayList<>();
    private LabWorker first;
    private Path kubeconfig;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        Shell.run(
                        RESOURCES.resolve("build-image.sh").toString(),
                        Shell.ROOT.resolve("e2e/lab").toString())
                .expect(0);
        install(OUR_CRD);
        install(RESOURCES.resolve("route-crd.yaml"));
        Shell.run("kubectl", "create", "namespace", namespace).expect(0);
        kubeconfig = restrictedKubeconfig();
        first = new LabWorker(Map.of("KUBECONFIG", kubeconfig.toString()), "--management-centers-in", namespace);
        workers.add(first);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (workers.isEmpty()) {
            startWorker();
        }
        kubectl("", "delete", "managementcenters", "--all", "--timeout=180s");
        // An orphaned StatefulSet would keep its PVC in use.
        kubectl("", "delete", "statefulsets,pvc", "-l", "app.kubernetes.io/name=management-center", "--timeout=180s");
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        killWorkers();
        Shell.run("kubectl", "delete", "namespace", namespace, "--wait=false");
        if (kubeconfig != null) {
            Files.delete(kubeconfig);
        }
    }

    /** The first call of a cold JVM on a busy machine outlasts the default limits. */
    private static WorkflowClient patientClient() {
        WorkflowServiceStubsOptions service = WorkflowServiceStubsOptions.newBuilder()
                .setTarget("127.0.0.1:7233")
                .setSystemInfoTimeout(Duration.ofMinutes(1))
                .setRpcTimeout(Duration.ofMinutes(1))
                .setRpcQueryTimeout(Duration.ofMinutes(1))
                .build();
        return WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(service),
                WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.converter())
                        .build());
    }

    static void install(Path crd) {
        Shell.run("kubectl", "apply", "--server-side", "--force-conflicts", "-f", crd.toString())
                .expect(0);
        Crds.awaitEstablished("-f", crd.toString());
    }

    static String ldap(String secret) {
        return """
                securityProvider:
                  ldap:
                    url: ldap://directory:389
                    credentialsSecretName: %s
                    userDN: ou=users,dc=example
                    groupDN: ou=groups,dc=example
                    userSearchFilter: cn={0}
                    groupSearchFilter: member={0}
                    adminGroups: [admins]
                    userGroups: [users]
                    readonlyUserGroups: [readers]
                    metricsOnlyGroups: [metrics]
                """.formatted(secret);
    }

    static Map<String, String> certificate() {
        String pem = Shell.run("sh", "-c", "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -keyout -")
                .expect(0)
                .out();
        int split = pem.indexOf("-----BEGIN CERTIFICATE");
        return Map.of("tls.key", pem.substring(0, split), "tls.crt", pem.substring(split));
    }

    Center center(String name) {
        return new Center(Lab.API, namespace, name);
    }

    void create(String manifest) {
        kubectl("# YAML\n" + manifest, "create", "-f", "-");
    }

    void secret(String name, Map<String, String> values) {
        SecretBuilder secret =
                new SecretBuilder().withNewMetadata().withName(name).endMetadata();
        values.forEach(
                (key, value) -> secret.addToData(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        Lab.API.resource(secret.build()).inNamespace(namespace).serverSideApply();
    }

    Shell.Result dbops(String input, String... args) {
        List<String> command = new ArrayList<>(List.of(Lab.DBOPS));
        command.addAll(List.of(args));
        return Shell.run(Map.of("DBOPS_TASK_QUEUE", first.taskQueue), input, command);
    }

    void startWorker() {
        workers.add(first.twin());
    }

    /** The last release's worker, in place of this build's, and its command line. */
    void applyWithRelease(String manifest) {
        killWorkers();
        workers.add(new LabWorker(
                Release.launcher(),
                first.taskQueue,
                Map.of("KUBECONFIG", kubeconfig.toString()),
                "--management-centers-in",
                namespace));
        Shell.run(
                        Map.of("DBOPS_TASK_QUEUE", first.taskQueue),
                        manifest,
                        List.of(Release.launcher(), "apply", "-n", namespace, "-f", "-"))
                .expect(0);
    }

    void killWorkers() {
        workers.forEach(LabWorker::kill);
        workers.clear();
    }

    String workerLogs() {
        return first.logText();
    }

    String workflowId(Center center) {
        return new CenterRef(namespace, center.name()).workflowId(CenterRef.taskQueue(first.taskQueue));
    }

    /** Takes away the worker's right to write, so that even a dry run or a write that changes nothing would fail a pass. */
    void assertPassesWriteNothing(List<Center> centers, Runnable meanwhile) {
        String all = kubectl("", "get", "role", "worker", "-o", "jsonpath={.rules}");
        setRules(all.replaceAll("\"(create|update|patch|delete)\"", "\"get\""), "no");
        try {
            meanwhile.run();
            centers.forEach(center -> assertThat(phaseAfterOneMorePass(center)).isEqualTo(CenterPhase.Running));
        } finally {
            setRules(all, "yes");
        }
    }

    private void setRules(String rules, String mayWrite) {
        kubectl("", "patch", "role", "worker", "--type=merge", "-p", "{\"rules\": " + rules + "}");
        String[] ask = {"kubectl", "--kubeconfig=" + kubeconfig, "-n", namespace, "auth", "can-i", "patch", "services"};
        Shell.eventually(() -> assertThat(Shell.run(ask).out()).startsWith(mayWrite));
    }

    private CenterPhase phaseAfterOneMorePass(Center center) {
        ManagementCenterWorkflow workflow =
                TEMPORAL.newWorkflowStub(ManagementCenterWorkflow.class, workflowId(center));
        workflow.wake();
        AtomicReference<ManagementCenterWorkflow.Shown> shown = new AtomicReference<>();
        Shell.eventually(() -> {
            shown.set(workflow.status());
            assertThat(shown.get()).as(this::workerLogs).isNotNull();
        });
        return shown.get().report().phase();
    }

    /** Every run, in a form in which payloads are plain text. */
    String history(Center center) {
        StringBuilder text = new StringBuilder();
        String run = null;
        do {
            var events = TEMPORAL.fetchHistory(workflowId(center), run).getEvents();
            text.append(events);
            run = events.get(0).getWorkflowExecutionStartedEventAttributes().getContinuedExecutionRunId();
        } while (!run.isEmpty());
        return text.toString();
    }

    /** Every history of the worker's Management Centers and of the applies that stored them, once one has these words. */
    String allHistories(String awaited) {
        AtomicReference<String> text = new AtomicReference<>();
        Shell.eventually(() -> {
            text.set(TEMPORAL.listExecutions("TaskQueue = '" + CenterRef.taskQueue(first.taskQueue) + "'")
                    .map(run -> TEMPORAL.fetchHistory(
                            run.getExecution().getWorkflowId(),
                            run.getExecution().getRunId()))
                    .map(history -> history.getEvents().toString())
                    .collect(Collectors.joining()));
            assertThat(text.get()).contains(awaited);
        });
        return text.get();
    }

    private Path restrictedKubeconfig() throws IOException {
        String manual = Files.readString(Shell.ROOT.resolve("docs/management-center.md"));
        String rules = manual.replaceFirst("(?s).*## Permissions.*?```yaml\n(.*?)```.*", "$1");
        create("apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: worker}\nrules:\n" + rules);
        kubectl("", "create", "serviceaccount", "worker");
        kubectl("", "create", "rolebinding", "worker", "--role=worker", "--serviceaccount=" + namespace + ":worker");
        String token = kubectl("", "create", "token", "worker", "--duration=2h").strip();
        String admin = kubectl("", "config", "view", "--minify", "--flatten");
        assertThat(admin).contains("token: ");
        return Files.writeString(
                Files.createTempFile("worker", ".kubeconfig"), admin.replaceFirst("token: .*", "token: " + token));
    }

    String kubectl(String input, String... args) {
        List<String> command = new ArrayList<>(List.of("kubectl", "-n", namespace));
        command.addAll(List.of(args));
        return Shell.run(Map.of(), input, command).expect(0).out();
    }
}
