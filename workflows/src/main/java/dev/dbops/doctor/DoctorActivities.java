package dev.dbops.doctor;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the worker's configuration and RBAC permissions for {@code dbops doctor}. */
@ActivityInterface
public interface DoctorActivities {
    @ActivityMethod(name = "ExamineWorker")
    WorkerReport examineWorker(DoctorRequest request);

    /**
     * A worker's configuration and missing RBAC permissions, as printed by {@code dbops doctor}.
     *
     * @param namespaces the Kubernetes namespaces that the worker serves; empty means all
     * @param searchAttributes whether the worker can set dbops' search attributes in Temporal
     * @param kubernetesProblem the error from the Kubernetes API, if any, in which case no permission was checked
     * @param checked the number of RBAC permissions that were checked
     * @param nodes whether the worker has the optional RBAC permissions on nodes, which are then included in {@code checked}
     */
    record WorkerReport(
            String version,
            String server,
            List<String> namespaces,
            boolean searchAttributes,
            @Nullable String kubernetesProblem,
            int checked,
            List<MissingPermission> missing,
            boolean nodes) {

        /**
         * The RBAC verbs that the worker lacks on one Kubernetes resource.
         *
         * @param namespace the namespace in which the verbs are denied, or null if they are denied cluster-wide
         * @param chartValue the value in dbops' Helm chart that grants the verbs
         */
        public record MissingPermission(
                List<String> verbs,
                String resource,
                @Nullable String namespace,
                String chartValue) {}
    }
}
