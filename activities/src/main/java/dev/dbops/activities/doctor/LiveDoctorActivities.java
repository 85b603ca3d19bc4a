package dev.dbops.activities.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.doctor.DoctorActivities;
import dev.dbops.doctor.DoctorActivities.WorkerReport;
import dev.dbops.doctor.DoctorActivities.WorkerReport.MissingPermission;
import dev.dbops.doctor.DoctorRequest;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.kubernetes.RbacRules.Permission;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Checks the worker's permissions for "dbops doctor". Uses SelfSubjectAccessReviews, so that the answer is right for any authorizer. */
public record LiveDoctorActivities(
        Kubernetes kubernetes, List<Platform> platforms, List<RbacRules> ofPlugIns, BooleanSupplier searchAttributes)
        implements DoctorActivities {
    /** In a SelfSubjectAccessReview, the empty namespace means all namespaces. */
    private static final List<String> CLUSTER_WIDE = List.of("");

    @Override
    public WorkerReport examineWorker(DoctorRequest request) {
        List<String> served = kubernetes.namespaces().isEmpty() ? CLUSTER_WIDE : kubernetes.namespaces();
        List<String> namespaces = request.namespace() == null ? served : List.of(request.namespace());
        List<MissingPermission> missing = new ArrayList<>();
        int checked = 0;
        boolean nodes;
        try {
            nodes = allowed(RbacRules.NODES.permissions().get(0), "list", "");
            for (RbacRules rules : needed(namespaces, nodes)) {
                for (Permission permission : rules.permissions()) {
                    for (String namespace : rules.clusterScoped() ? CLUSTER_WIDE : namespaces) {
                        List<String> denied = permission.verbs().stream()
                                .filter(verb -> !allowed(permission, verb, namespace))
                                .toList();
                        checked += permission.verbs().size();
                        if (!denied.isEmpty()) {
                            String where = namespace.isEmpty() ? null : namespace;
                            missing.add(new MissingPermission(denied, permission.title(), where, rules.chartValue()));
                        }
                    }
                }
            }
        } catch (KubernetesClientException unanswered) {
            return report(Faults.describe(unanswered), 0, List.of(), false);
        }
        return report(null, checked, missing, nodes);
    }

    /** Returns a warning for each installed operator whose clusters the worker may not list in these namespaces. */
    public List<String> hiddenPlatforms(List<String> namespaces) {
        List<String> hidden = new ArrayList<>();
        for (Platform platform : platforms) {
            if (platform.rbacRules().isEmpty()) {
                continue;
            }
            RbacRules rules = platform.rbacRules().get(0);
            Permission first = rules.permissions().get(0);
            List<String> where = namespaces.isEmpty() ? CLUSTER_WIDE : namespaces;
            if (kubernetes.api().getApiGroup(first.group()) != null
                    && !where.stream().allMatch(namespace -> allowed(first, "list", namespace))) {
                hidden.add("the worker may not list " + first.title()
                        + ", so that operator's clusters are missing from this list; the chart's value "
                        + rules.chartValue() + " grants that");
            }
        }
        return hidden;
    }

    private List<RbacRules> needed(List<String> namespaces, boolean nodes) {
        List<RbacRules> needed = new ArrayList<>(RbacRules.OWN);
        needed.addAll(ofPlugIns);
        if (namespaces.stream()
                .anyMatch(namespace -> allowed(RbacRules.COPIES.permissions().get(0), "list", namespace))) {
            needed.add(RbacRules.COPIES);
            if (allowed(RbacRules.COPY_VOLUMES.permissions().get(0), "patch", "")) {
                needed.add(RbacRules.COPY_VOLUMES);
            }
        }
        if (nodes) {
            needed.add(RbacRules.NODES);
        }
        for (Platform platform : platforms) {
            if (!platform.rbacRules().isEmpty() && intended(platform.rbacRules().get(0), namespaces)) {
                needed.addAll(platform.rbacRules());
            }
        }
        return needed;
    }
    /** Whether doctor should check an operator's RBAC rules: only if it is installed, and the worker may read its Cluster or other first-listed kind. */
    private boolean intended(RbacRules rules, List<String> namespaces) {
        Permission first = rules.permissions().get(0);
        return kubernetes.api().getApiGroup(first.group()) != null
                && namespaces.stream().anyMatch(namespace -> allowed(first, "get", namespace));
    }

    private boolean allowed(Permission permission, String verb, String namespace) {
        return permission.isGranted(kubernetes.api(), verb, namespace);
    }

    private WorkerReport report(@Nullable String problem, int checked, List<MissingPermission> missing, boolean nodes) {
        String version = requireNonNullElse(getClass().getPackage().getImplementationVersion(), "(not packaged)");
        boolean searchable = searchAttributes.getAsBoolean();
        return new WorkerReport(
                version, kubernetes.server(), kubernetes.namespaces(), searchable, problem, checked, missing, nodes);
    }
}
