package dev.dbops.starter.doctor;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Names;
import dev.dbops.doctor.DoctorActivities.WorkerReport;
import dev.dbops.doctor.DoctorActivities.WorkerReport.Lack;
import dev.dbops.doctor.DoctorRequest;
import dev.dbops.failure.Failures;
import dev.dbops.operation.SearchAttributes;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.temporal.Connection;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import java.util.ArrayList;
import java.util.List;

/** The checks in the order in which they depend on each other. It stops at one that the rest cannot do without. */
public record Diagnosis(List<Check> checks, Exit exit) {
    public static Diagnosis of(Temporal temporal, DoctorRequest request) {
        List<Check> checks = new ArrayList<>(List.of(reach(temporal)));
        if (!checks.get(0).ok()) {
            return new Diagnosis(checks, Exit.UNREACHABLE);
        }
        WorkerReport worker;
        try {
            worker = temporal.ask("Doctor", request, WorkerReport.class);
        } catch (Unreachable absent) {
            checks.add(Check.failed(
                    "worker",
                    "none answered on the task queue " + temporal.taskQueue(),
                    "start one with 'dbops worker' or the Helm chart, or name its queue with --task-queue"));
            return new Diagnosis(checks, Exit.UNREACHABLE);
        }
        checks.add(Check.passed("worker", "dbops " + worker.version() + " on the task queue " + temporal.taskQueue()));
        checks.add(searchAttributes(worker, temporal.namespace()));
        checks.add(kubernetes(worker, request));
        if (worker.kubernetesProblem() == null) {
            checks.add(permissions(worker));
        }
        return new Diagnosis(checks, checks.stream().allMatch(Check::ok) ? Exit.OK : Exit.FAILED);
    }

    private static Check reach(Temporal temporal) {
        String where = Connection.address(temporal.client()) + ", namespace " + temporal.namespace();
        try {
            temporal.service()
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(temporal.namespace())
                            .build());
            return Check.passed("temporal", where);
        } catch (StatusRuntimeException failure) {
            Throwable root =
                    Failures.causes(failure).reduce((outer, inner) -> inner).orElse(failure);
            return Check.failed(
                    "temporal",
                    where + ": " + root.getMessage(),
                    switch (failure.getStatus().getCode()) {
                        case NOT_FOUND ->
                            "set TEMPORAL_NAMESPACE, or run: temporal operator namespace create -n "
                                    + temporal.namespace();
                        case UNAUTHENTICATED, PERMISSION_DENIED ->
                            "set TEMPORAL_API_KEY, or TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH";
                        default ->
                            "set TEMPORAL_ADDRESS (and TEMPORAL_TLS if it uses TLS), or start one with 'dbops dev'";
                    });
        }
    }

    static Check searchAttributes(WorkerReport worker, String namespace) {
        List<String> names =
                SearchAttributes.ALL.stream().map(key -> key.getName()).toList();
        return worker.searchAttributes()
                ? Check.passed("search attributes", Names.list(names))
                : Check.failed(
                        "search attributes",
                        "the worker could not register them, so runs cannot be filtered by cluster",
                        "run this, then restart the worker: temporal operator search-attribute create -n " + namespace
                                + names.stream()
                                        .map(name -> " --name " + name + " --type Keyword")
                                        .collect(joining()));
    }

    static Check kubernetes(WorkerReport worker, DoctorRequest request) {
        if (worker.kubernetesProblem() != null) {
            return Check.failed(
                    "kubernetes",
                    worker.server() + ": " + worker.kubernetesProblem(),
                    "give the worker a KUBECONFIG that kubectl can use from where it runs, and restart it");
        }
        List<String> served = worker.namespaces();
        if (request.namespace() != null && !served.isEmpty() && !served.contains(request.namespace())) {
            return Check.failed(
                    "kubernetes",
                    "the worker serves " + Names.list(served) + ", not " + request.namespace(),
                    "add it to the worker's --namespaces (the chart's value namespaces)");
        }
        return Check.passed(
                "kubernetes", worker.server() + ", " + (served.isEmpty() ? "all namespaces" : Names.list(served)));
    }

    static Check permissions(WorkerReport worker) {
        if (worker.missing().isEmpty()) {
            return Check.passed(
                    "permissions",
                    "all " + worker.checked() + " are granted"
                            + (worker.nodes()
                                    ? ""
                                    : "; without the optional ones on nodes (rbac.nodes=true) it cannot drain, and handovers do not see cordons"));
        }
        return Check.failed(
                "permissions",
                "the worker may not "
                        + worker.missing().stream().map(Diagnosis::describe).collect(joining("; ")),
                "grant them to the worker's account; the Helm chart does with "
                        + worker.missing().stream()
                                .map(lack -> lack.chartValue() + "=true")
                                .distinct()
                                .collect(joining(", ")));
    }

    private static String describe(Lack lack) {
        return Names.list(lack.verbs()) + " " + lack.resource()
                + (lack.namespace() == null ? " cluster-wide" : " in " + lack.namespace());
    }
}
