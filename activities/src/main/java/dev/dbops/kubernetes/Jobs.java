package dev.dbops.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a Job's status, and passes it variables. */
public final class Jobs {
    private Jobs() {}

    public static boolean ended(Job job) {
        return condition(job, "Complete").or(() -> condition(job, "Failed")).isPresent();
    }

    /** Returns the Job's condition of this type if its status is True, or else empty. */
    public static Optional<JobCondition> condition(Job job, String type) {
        return Stream.ofNullable(job.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> type.equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findFirst();
    }

    /** Sets the variables in every container. They come first, so that other variables can refer to them as $(NAME). */
    public static void setVariables(PodSpec pod, Map<String, String> variables) {
        for (Container container : Pods.allContainers(pod)) {
            container.getEnv().removeIf(variable -> variables.containsKey(variable.getName()));
            variables.forEach((name, value) -> container.getEnv().add(0, new EnvVar(name, value, null)));
        }
    }
}
