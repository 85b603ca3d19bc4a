package dev.dbops.kubernetes;

import dev.dbops.attempt.Faults;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads how a Job went. */
public final class Jobs {
    private Jobs() {}

    /** The condition of this type, if it holds. */
    public static Optional<JobCondition> condition(Job job, String type) {
        return Stream.ofNullable(job.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> type.equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findFirst();
    }

    /** With secrets masked, as the end of a message. */
    public static String lastLines(KubernetesClient api, Pod pod, String container, int lines) {
        try {
            return Redactor.quote(api, pod, Pods.log(api, pod, container, lines));
        } catch (KubernetesClientException unreadable) {
            return "its log is not shown, because " + Faults.describe(unreadable);
        }
    }
}
