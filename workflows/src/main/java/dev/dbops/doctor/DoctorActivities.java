package dev.dbops.doctor;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The worker's self-check. */
@ActivityInterface
public interface DoctorActivities {
    @ActivityMethod(name = "ExamineWorker")
    WorkerReport examineWorker(DoctorRequest request);

    /**
     * The result of the self-check.
     *
     * @param namespaces those that it serves; none means all
     * @param searchAttributes whether it found them usable when it started
     * @param kubernetesProblem why Kubernetes could not be asked; then no permission was checked
     * @param checked how many permissions were asked about
     * @param nodes whether it was given the optional RBAC permissions on nodes, which are then among those checked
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
         * Verbs that are denied on one resource.
         *
         * @param namespace null where they are denied cluster-wide
         * @param chartValue the Helm value that grants them
         */
        public record MissingPermission(
                List<String> verbs,
                String resource,
                @Nullable String namespace,
                String chartValue) {}
    }
}
