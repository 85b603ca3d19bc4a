package dev.dbops.starter.verbs;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.dbops.cluster.Names;
import dev.dbops.doctor.DoctorActivities.WorkerReport;
import dev.dbops.doctor.DoctorRequest;
import dev.dbops.operation.SearchAttributes;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.Text;
import dev.dbops.temporal.Connection;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Checks the setup: Temporal, the worker, search attributes, Kubernetes access and RBAC permissions.",
        footer = {"", "Examples:", "  dbops doctor", "  dbops doctor -n shop --task-queue production"})
public final class DoctorCommand extends Verb {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Checks RBAC permissions in this namespace (default: all that the worker serves).")
    private @Nullable String namespace;

    private final List<Check> checks = new ArrayList<>();

    record Check(
            String name,
            boolean ok,
            String message,
            @Nullable String remedy) {}

    /** The output of -o json. */
    record Document(boolean ok, List<Check> checks) {}

    @Override
    protected Exit run() {
        DoctorRequest request = new DoctorRequest(namespace);
        Exit exit;
        try {
            exit = runChecks(temporal(), request);
        } catch (Unreachable failure) {
            checks.add(failed(
                    "temporal",
                    String.valueOf(failure.getMessage()),
                    "check the kubeconfig's context and the worker's pod, or set TEMPORAL_ADDRESS"));
            exit = Exit.UNREACHABLE;
        }
        print(
                new Document(exit == Exit.OK, checks),
                () -> checks.stream().map(DoctorCommand::text).collect(joining()));
        return exit;
    }

    /** Runs the checks in order, and skips any that depend on a check that failed. */
    private Exit runChecks(Temporal temporal, DoctorRequest request) {
        checks.add(checkTemporal(temporal));
        if (!checks.get(0).ok()) {
            return Exit.UNREACHABLE;
        }
        WorkerReport worker;
        try {
            worker = temporal.ask("Doctor", request, WorkerReport.class);
        } catch (Unreachable absent) {
            checks.add(
                    failed(
                            "worker",
                            "no worker responded on the task queue " + temporal.taskQueue(),
                            "start a worker with 'dbops worker' or the Helm chart, or name a running worker's queue with --task-queue"));
            return Exit.UNREACHABLE;
        }
        checks.add(passed("worker", "dbops " + worker.version() + " on the task queue " + temporal.taskQueue()));
        checks.add(checkSearchAttributes(worker, temporal.namespace()));
        checks.add(checkKubernetes(worker));
        if (worker.kubernetesProblem() == null) {
            checks.add(checkPermissions(worker));
        }
        return checks.stream().allMatch(Check::ok) ? Exit.OK : Exit.FAILED;
    }

    private static Check checkTemporal(Temporal temporal) {
        String where = temporal.apiServer() != null
                ? "through Kubernetes at " + temporal.apiServer() + ", as " + temporal.user()
                : Connection.address(temporal.client()) + ", namespace " + temporal.namespace();
        try {
            temporal.service()
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(temporal.namespace())
                            .build());
            return passed("temporal", where);
        } catch (StatusRuntimeException failure) {
            String remedy =
                    switch (failure.getStatus().getCode()) {
                        case NOT_FOUND ->
                            "set TEMPORAL_NAMESPACE, or run: temporal operator namespace create -n "
                                    + temporal.namespace();
                        case UNAUTHENTICATED, PERMISSION_DENIED ->
                            "set TEMPORAL_API_KEY, or TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH";
                        default ->
                            "set TEMPORAL_ADDRESS (and TEMPORAL_TLS if Temporal uses TLS), or start a local Temporal with 'dbops dev'";
                    };
            return failed(
                    "temporal", where + ": " + Throwables.getRootCause(failure).getMessage(), remedy);
        }
    }

    private static Check checkSearchAttributes(WorkerReport worker, String namespace) {
        List<String> names =
                SearchAttributes.ALL.stream().map(key -> key.getName()).toList();
        if (worker.searchAttributes()) {
            return passed("search attributes", Names.list(names));
        }
        String flags = names.stream()
                .map(name -> " --name " + name + " --type Keyword")
                .collect(joining());
        return failed(
                "search attributes",
                "the worker could not register its search attributes in Temporal, so runs cannot be filtered by cluster",
                "run this, then restart the worker: temporal operator search-attribute create -n " + namespace + flags);
    }

    private Check checkKubernetes(WorkerReport worker) {
        List<String> served = worker.namespaces();
        if (worker.kubernetesProblem() != null) {
            return failed(
                    "kubernetes",
                    worker.server() + ": " + worker.kubernetesProblem(),
                    "give the worker a KUBECONFIG that kubectl can use from where it runs, and restart it");
        } else if (namespace != null && !served.isEmpty() && !served.contains(namespace)) {
            return failed(
                    "kubernetes",
                    "the worker serves " + Names.list(served) + ", not " + namespace,
                    "add the namespace to the worker's --namespaces flag, or to the Helm value 'namespaces'");
        }
        return passed(
                "kubernetes", worker.server() + ", " + (served.isEmpty() ? "all namespaces" : Names.list(served)));
    }

    private static Check checkPermissions(WorkerReport worker) {
        if (worker.missing().isEmpty()) {
            String nodes = worker.nodes()
                    ? ""
                    : "; without the optional RBAC permissions on nodes (rbac.nodes=true) it cannot drain, and a switchover may choose a member on a cordoned node";
            return passed("permissions", "all " + worker.checked() + " are granted" + nodes);
        }
        List<String> missing = new ArrayList<>();
        Set<String> chartValues = new LinkedHashSet<>();
        for (var permission : worker.missing()) {
            String scope = permission.namespace() == null ? " cluster-wide" : " in " + permission.namespace();
            missing.add(Names.list(permission.verbs()) + " " + permission.resource() + scope);
            chartValues.add(permission.chartValue() + "=true");
        }
        return failed(
                "permissions",
                "the worker may not " + String.join("; ", missing),
                "grant these RBAC permissions to the worker's ServiceAccount; with the Helm chart, set "
                        + String.join(", ", chartValues));
    }

    private static Check passed(String name, String message) {
        return new Check(name, true, message, null);
    }

    private static Check failed(String name, String message, String remedy) {
        return new Check(name, false, message, remedy);
    }

    private static String text(Check check) {
        return (check.ok() ? "ok      " : "FAILED  ") + check.name() + ": " + Text.plain(check.message()) + "\n"
                + (check.remedy() == null ? "" : "        to fix: " + check.remedy() + "\n");
    }
}
