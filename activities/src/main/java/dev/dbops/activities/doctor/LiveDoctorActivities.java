package dev.dbops.activities.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.doctor.DoctorActivities;
import dev.dbops.doctor.DoctorActivities.WorkerReport;
import dev.dbops.doctor.DoctorActivities.WorkerReport.Lack;
import dev.dbops.doctor.DoctorRequest;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.kubernetes.RbacRules.Permission;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the API server about each needed permission, so that the answer holds for any authorizer and not RBAC alone. */
public record LiveDoctorActivities(
        Kubernetes kubernetes, List<Platform> platforms, List<RbacRules> ofPlugIns, BooleanSupplier searchAttributes)
        implements DoctorActivities {
    /** In an access review, this stands for every namespace. */
    private static final List<String> CLUSTER_WIDE = List.of("");

    @Override
    public WorkerReport examineWorker(DoctorRequest request) {
        List<String> served = kubernetes.namespaces().isEmpty() ? CLUSTER_WIDE : kubernetes.namespaces();
        List<String> namespaces = request.namespace() == null ? served : List.of(request.namespace());
        List<Lack> missing = new ArrayList<>();
        int checked = 0;
        boolean nodes;
        try {
            nodes = allowed(RbacRules.NODES.permissions().get(0), "list", "");
            for (RbacRules rights : needed(namespaces, nodes)) {
                for (Permission permission : rights.permissions()) {
                    for (String namespace : rights.clusterScoped() ? CLUSTER_WIDE : namespaces) {
                        List<String> denied = permission.verbs().stream()
                                .filter(verb -> !allowed(permission, verb, namespace))
                                .toList();
                        checked += permission.verbs().size();
                        if (!denied.isEmpty()) {
                            missing.add(new Lack(
                                    denied,
                                    permission.title(),
                                    namespace.isEmpty() ? null : namespace,
                                    rights.chartValue()));
                        }
                    }
                }
            }
        } catch (KubernetesClientException unanswered) {
            return report(Faults.describe(unanswered), 0, List.of(), false);
        }
        return report(null, checked, missing, nodes);
    }

    /** For each operator that is installed but whose clusters the worker may not list there, a line that says so. */
    public List<String> hiddenPlatforms(List<String> namespaces) {
        List<String> hidden = new ArrayList<>();
        for (Platform platform : platforms) {
            for (RbacRules rights : platform.rights().stream().limit(1).toList()) {
                Permission first = rights.permissions().get(0);
                if (kubernetes.api().getApiGroup(first.group()) != null
                        && !(namespaces.isEmpty() ? CLUSTER_WIDE : namespaces)
                                .stream().allMatch(namespace -> allowed(first, "list", namespace))) {
                    hidden.add("the worker may not list " + first.title()
                            + ", so any such cluster is missing; the chart's value " + rights.chartValue()
                            + " grants that");
                }
            }
        }
        return hidden;
    }

    private List<RbacRules> needed(List<String> namespaces, boolean nodes) {
        Stream<List<RbacRules>> ofPlatforms = platforms.stream()
                .map(Platform::rights)
                .filter(rights -> !rights.isEmpty() && intended(rights.get(0), namespaces));
        return Stream.concat(
                        Stream.of(RbacRules.OWN, ofPlugIns, nodes ? List.of(RbacRules.NODES) : List.<RbacRules>of()),
                        ofPlatforms)
                .flatMap(List::stream)
                .toList();
    }

    /** A platform's rights are optional, so they are checked only where it is installed and the worker was given the first. */
    private boolean intended(RbacRules rights, List<String> namespaces) {
        Permission first = rights.permissions().get(0);
        return kubernetes.api().getApiGroup(first.group()) != null
                && namespaces.stream().anyMatch(namespace -> allowed(first, "get", namespace));
    }

    private boolean allowed(Permission permission, String verb, String namespace) {
        String[] resource = permission.resource().split("/", 2);
        return kubernetes
                .api()
                .authorization()
                .v1()
                .selfSubjectAccessReview()
                .create(new SelfSubjectAccessReviewBuilder()
                        .withNewSpec()
                        .withNewResourceAttributes()
                        .withNamespace(namespace)
                        .withGroup(permission.group())
                        .withResource(resource[0])
                        .withSubresource(resource.length > 1 ? resource[1] : "")
                        .withVerb(verb)
                        .endResourceAttributes()
                        .endSpec()
                        .build())
                .getStatus()
                .getAllowed();
    }

    private WorkerReport report(@Nullable String problem, int checked, List<Lack> missing, boolean nodes) {
        return new WorkerReport(
                requireNonNullElse(getClass().getPackage().getImplementationVersion(), "(not packaged)"),
                kubernetes.server(),
                kubernetes.namespaces(),
                searchAttributes.getAsBoolean(),
                problem,
                checked,
                missing,
                nodes);
    }
}
