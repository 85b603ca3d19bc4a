package dev.dbops.activities.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.doctor.DoctorActivities;
import dev.dbops.doctor.DoctorRequest;
import dev.dbops.doctor.WorkerReport;
import dev.dbops.doctor.WorkerReport.Lack;
import dev.dbops.kubernetes.Kubernetes;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Asks the API server about each needed permission, so that the answer holds for any authorizer and not RBAC alone. */
public final class LiveDoctorActivities implements DoctorActivities {
    /** In an access review, this stands for every namespace. */
    private static final List<String> CLUSTER_WIDE = List.of("");

    private final Kubernetes kubernetes;
    private final boolean searchAttributes;
    private final BooleanSupplier managementCenters;

    public LiveDoctorActivities(Kubernetes kubernetes, boolean searchAttributes, BooleanSupplier managementCenters) {
        this.kubernetes = kubernetes;
        this.searchAttributes = searchAttributes;
        this.managementCenters = managementCenters;
    }

    @Override
    public WorkerReport examineWorker(DoctorRequest request) {
        List<String> served = kubernetes.namespaces().isEmpty() ? CLUSTER_WIDE : kubernetes.namespaces();
        List<String> namespaces = request.namespace() == null ? served : List.of(request.namespace());
        List<Lack> missing = new ArrayList<>();
        int checked = 0;
        try {
            for (Permission permission : needed(namespaces)) {
                for (String namespace : permission.purpose().clusterScoped() ? CLUSTER_WIDE : namespaces) {
                    List<String> denied = permission.verbs().stream()
                            .filter(verb -> !allowed(permission, verb, namespace))
                            .toList();
                    checked += permission.verbs().size();
                    if (!denied.isEmpty()) {
                        missing.add(new Lack(
                                denied,
                                permission.title(),
                                namespace.isEmpty() ? null : namespace,
                                permission.purpose().chartValue));
                    }
                }
            }
        } catch (KubernetesClientException unanswered) {
            return report(Faults.describe(unanswered), 0, List.of());
        }
        return report(null, checked, missing);
    }

    /** The rights on KubeBlocks are optional, so they are checked only for a worker that was given the first. */
    private List<Permission> needed(List<String> namespaces) {
        boolean kubeBlocks = kubernetes.api().getApiGroup(Permission.READ_KUBEBLOCKS.group()) != null
                && namespaces.stream().anyMatch(namespace -> allowed(Permission.READ_KUBEBLOCKS, "get", namespace));
        return Permission.ALL.stream()
                .filter(permission -> switch (permission.purpose()) {
                    case OPERATIONS, STORAGE_CLASSES -> true;
                    case KUBEBLOCKS, KUBEBLOCKS_DEFINITIONS -> kubeBlocks;
                    case MANAGEMENT_CENTERS -> managementCenters.getAsBoolean();
                })
                .toList();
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

    private WorkerReport report(@Nullable String problem, int checked, List<Lack> missing) {
        return new WorkerReport(
                requireNonNullElse(getClass().getPackage().getImplementationVersion(), "(not packaged)"),
                kubernetes.server(),
                kubernetes.namespaces(),
                searchAttributes,
                problem,
                checked,
                missing);
    }
}
