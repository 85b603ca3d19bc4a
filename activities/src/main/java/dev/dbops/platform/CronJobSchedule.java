package dev.dbops.platform;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Keeps a CronJob's schedule from starting a dump beside ours. Its concurrencyPolicy counts only the Jobs in status.active,
 * so ours is put there. The controller takes it out when it ends, whereas a suspended CronJob would stay so if the run were terminated.
 */
record CronJobSchedule(KubernetesClient api, CronJob cronJob) {
    /** Whether it may fire, and is meant not to while a Job runs. */
    boolean forbidsOverlap() {
        return !Boolean.TRUE.equals(cronJob.getSpec().getSuspend())
                && List.of("Forbid", "Replace")
                        .contains(String.valueOf(cronJob.getSpec().getConcurrencyPolicy()));
    }

    /** The controller notices the end only of a Job that the CronJob owns. */
    List<OwnerReference> owners() {
        return forbidsOverlap()
                ? List.of(new OwnerReferenceBuilder()
                        .withApiVersion("batch/v1")
                        .withKind("CronJob")
                        .withName(Pods.name(cronJob))
                        .withUid(cronJob.getMetadata().getUid())
                        .withController(true)
                        .build())
                : List.of();
    }

    boolean counts(Job job) {
        return active().stream().anyMatch(each -> job.getMetadata().getUid().equals(each.getUid()));
    }

    /** As soon as the controller sees it, it starts any run that it had to hold back. */
    boolean hasYetToSeeEndOf(Job job) {
        return forbidsOverlap() && counts(job) && Jobs.ended(job);
    }

    /** Fails with a conflict if the CronJob has changed since it was read. */
    void count(Job job) {
        ObjectReference reference = new ObjectReferenceBuilder()
                .withApiVersion("batch/v1")
                .withKind("Job")
                .withNamespace(job.getMetadata().getNamespace())
                .withName(Pods.name(job))
                .withUid(job.getMetadata().getUid())
                .build();
        patch(
                Map.of(
                        "metadata",
                        Map.of("resourceVersion", cronJob.getMetadata().getResourceVersion()),
                        "status",
                        Map.of(
                                "active",
                                Stream.concat(active().stream(), Stream.of(reference))
                                        .toList())),
                List.of());
    }

    void requireRight() {
        try {
            patch(Map.of(), List.of("All"));
        } catch (KubernetesClientException failure) {
            if (!Faults.hasCode(failure, 403)) {
                throw failure;
            }
            throw new Refusal(
                    "CronJob " + Pods.name(cronJob) + " forbids overlapping Jobs, and its schedule could start"
                            + " one during this backup; grant the worker patch on cronjobs/status, as the chart does");
        }
    }

    /** Whether a Job of it has completed since this one was created, both by Kubernetes' clock. */
    boolean succeededSince(Job job) {
        String last = cronJob.getStatus() == null ? null : cronJob.getStatus().getLastSuccessfulTime();
        return last != null && last.compareTo(job.getMetadata().getCreationTimestamp()) > 0;
    }

    private List<ObjectReference> active() {
        return cronJob.getStatus() == null ? List.of() : cronJob.getStatus().getActive();
    }

    private void patch(Map<String, Object> change, List<String> dryRun) {
        PatchContext context = PatchContext.of(PatchType.JSON_MERGE);
        context.setDryRun(dryRun);
        api.resource(cronJob)
                .subresource("status")
                .patch(context, Payloads.json().valueToTree(change).toString());
    }
}
