package dev.dbops.sandbox.cluster;

import dev.dbops.container.Containers;
import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatusBuilder;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Simulates Jobs, without retries. The command "promote" switches the primary, "true" succeeds, and any other command exits with 1. */
record Jobs(Store store, SimulatedDatabase database, Set<String> held) {
    static boolean owns(Pod pod) {
        return pod.getMetadata().getOwnerReferences().stream()
                .anyMatch(owner -> owner.getKind().equals("Job"));
    }

    static String log(Pod pod) {
        return String.join(" ", container(pod).getCommand()) + "\n";
    }

    void step() {
        for (Job job : store.all(Job.class)) {
            List<Pod> pods = store.ownedBy(job, Pod.class);
            if (pods.isEmpty()) {
                Pod pod = Kubelet.podOf(
                        job, Pods.name(job) + "-pod", job.getSpec().getTemplate());
                pod.getMetadata().getLabels().put("job-name", Pods.name(job));
                store.save(pod);
            } else if (pods.get(0).getStatus() == null && !held.contains("job")) {
                Pod pod = pods.get(0);
                Optional<PodStatus> pullFailure = PodStatuses.pullFailure(pod);
                if (pullFailure.isPresent()) {
                    pod.setStatus(pullFailure.get());
                    store.save(pod);
                } else {
                    run(job, pod);
                }
            }
        }
    }

    private void run(Job job, Pod pod) {
        int code = execute(container(pod));
        pod.setStatus(PodStatuses.exited(pod, code));
        store.save(pod);
        job.setStatus(new JobStatusBuilder()
                .addNewCondition()
                .withType(code == 0 ? "Complete" : "Failed")
                .withStatus("True")
                .withMessage("its pod has ended")
                .endCondition()
                .build());
        store.save(job);
    }

    private int execute(Container container) {
        String program = container.getCommand().get(0);
        if (!program.equals("promote")) {
            return program.equals("true") ? 0 : 1;
        }
        Optional<Pod> candidate = Containers.env(container, "DBOPS_CANDIDATE_NAME")
                .flatMap(name -> store.find(Pod.class, name))
                .filter(Pods::ready);
        if (candidate.isPresent()) {
            database.promote(candidate.get(), Chronicle.Cause.JOB);
        }
        return candidate.isPresent() ? 0 : 1;
    }

    private static Container container(Pod pod) {
        return pod.getSpec().getContainers().get(0);
    }
}
