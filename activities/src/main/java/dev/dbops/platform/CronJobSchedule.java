package dev.dbops.platform;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Stops a CronJob from starting a backup while dbops' own backup Job runs. The concurrencyPolicy counts only the Jobs in status.active, so dbops
 * adds its Job there, and the controller removes it when it ends. Suspending the CronJob instead would leave it suspended if the operation were
 * terminated.
 */
record CronJobSchedule(KubernetesClient api, CronJob cronJob) {
    /** Whether the CronJob is not suspended, and its concurrencyPolicy forbids parallel Jobs. */
    boolean forbidsOverlap() {
        return !Boolean.TRUE.equals(cronJob.getSpec().getSuspend())
                && List.of("Forbid", "Replace")
                        .contains(String.valueOf(cronJob.getSpec().getConcurrencyPolicy()));
    }

    /** Returns the ownerReferences for our backup Job. The CronJob controller notices that a Job has ended only if the CronJob owns the Job. */
    List<OwnerReference> owners() {
        OwnerReference owner = new OwnerReferenceBuilder()
                .withApiVersion("batch/v1")
                .withKind("CronJob")
                .withName(Pods.name(cronJob))
                .withUid(Pods.uid(cronJob))
                .withController(true)
                .build();
        return forbidsOverlap() ? List.of(owner) : List.of();
    }

    boolean isActive(Job job) {
        return active().stream().anyMatch(each -> Pods.uid(job).equals(each.getUid()));
    }

    /** Whether the Job has ended but is still in the CronJob's status.active. Once it is removed, the CronJob may start a postponed backup. */
    boolean hasYetToSeeEndOf(Job job) {
        return forbidsOverlap() && isActive(job) && Jobs.ended(job);
    }

    /** Adds the Job to the CronJob's status.active. Fails with a conflict if the CronJob has changed since it was read. */
    void addToActive(Job job) {
        List<ObjectReference> active = new ArrayList<>(active());
        active.add(Pods.referenceTo(job));
        Map<String, String> version =
                Map.of("resourceVersion", cronJob.getMetadata().getResourceVersion());
        patch(Map.of("metadata", version, "status", Map.of("active", active)), List.of());
    }

    void requirePermission() {
        try {
            patch(Map.of(), List.of("All"));
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            throw new Refusal(
                    "CronJob " + Pods.name(cronJob) + " forbids overlapping Jobs, and its schedule could start"
                            + " one during this backup; grant the worker patch on cronjobs/status, as dbops' Helm chart does");
        }
    }

    /** Whether any Job of the CronJob has succeeded since the given Job was created. Both timestamps come from Kubernetes' clock. */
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
