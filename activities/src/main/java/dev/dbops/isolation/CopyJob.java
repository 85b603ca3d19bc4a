package dev.dbops.isolation;

import com.google.common.base.Strings;
import dev.dbops.container.Containers;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a Job that runs against a copy, from the template in a user's CronJob. The Job cannot reach the source, even if it ignores DBOPS_TARGET_HOST. */
public record CopyJob(Namespace namespace, Copy copy, SourceAddresses source, Set<String> sourceClaims) {
    /** The server that a Job is to connect to. */
    public record Target(String host, int port) {}

    public Job build(CronJob cronJob, String name, Target target, @Nullable String backup) {
        Job job = new JobBuilder()
                .withMetadata(CopyTemplate.metadata(copy, name))
                .withNewSpecLike(cronJob.getSpec().getJobTemplate().getSpec())
                // A second try would load into what the first one left.
                .withBackoffLimit(0)
                .withBackoffLimitPerIndex(null)
                .withPodFailurePolicy(null)
                .withTtlSecondsAfterFinished(null)
                .withSuspend(null)
                .editTemplate()
                .editOrNewMetadata()
                .addToLabels(CopyNetwork.CLIENT, copy.id())
                .endMetadata()
                .endTemplate()
                .endSpec()
                .build();
        PodSpec pod = job.getSpec().getTemplate().getSpec();
        String text = Pods.allContainers(pod).stream()
                .map(each -> Containers.commandLine(each) + " " + each.getEnv())
                .collect(Collectors.joining("\n"));
        requireSafe(cronJob, pod, text);
        dropClaimedLabels(cronJob, job.getSpec().getTemplate().getMetadata().getLabels());
        pod.setRestartPolicy("Never");
        pod.setEnableServiceLinks(false);
        pod.setAutomountServiceAccountToken(false); // or kubectl exec would lead to the source
        if (!source.services().isEmpty()) {
            pod.getHostAliases().add(0, source.alias(text));
        }
        Map<String, String> variables = new TreeMap<>(Map.of(
                "DBOPS_TARGET_HOST",
                target.host(),
                "DBOPS_TARGET_PORT",
                String.valueOf(target.port()),
                "DBOPS_BACKUP",
                Strings.nullToEmpty(backup)));
        Jobs.setVariables(pod, variables);
        return job;
    }

    private void requireSafe(CronJob cronJob, PodSpec pod, String text) {
        String unsafe =
                Namespace.title(cronJob) + " could write to " + copy.source().name() + ": ";
        if (source.unaliased().matcher(text).find()) {
            throw new Refusal(
                    unsafe
                            + "its command or variables name an address of that cluster; connect to $DBOPS_TARGET_HOST instead");
        } else if (Boolean.TRUE.equals(pod.getHostNetwork())) {
            throw new Refusal(unsafe + "it has hostNetwork; remove that");
        }
        for (Volume volume : pod.getVolumes()) {
            var claim = volume.getPersistentVolumeClaim();
            if (claim != null && sourceClaims.contains(claim.getClaimName())) {
                // The dumps may be on a volume that the database mounts too.
                claim.setReadOnly(true);
                Pods.allContainers(pod).stream()
                        .flatMap(each -> each.getVolumeMounts().stream())
                        .filter(mount -> mount.getName().equals(volume.getName()))
                        .forEach(mount -> mount.setReadOnly(true));
            }
        }
    }

    /** A Service that selected the Job's pod would send it the source's clients. */
    private void dropClaimedLabels(CronJob cronJob, Map<String, String> labels) {
        for (var claimant = namespace.claimant(labels); claimant.isPresent(); claimant = namespace.claimant(labels)) {
            LabelSelector selector = claimant.get().getValue();
            Set<String> keys = new HashSet<>(selector.getMatchLabels().keySet());
            selector.getMatchExpressions().forEach(each -> keys.add(each.getKey()));
            if (!labels.keySet().removeAll(keys)) {
                throw new Refusal("spec.selector of " + claimant.get().getKey() + " would match the pod of "
                        + Namespace.title(cronJob) + "; add a label of its own pods to that selector");
            }
        }
    }
}
