package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.CommandJob;
import dev.dbops.engine.JobPods;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.spi.Promoter;
import dev.dbops.steps.Handover;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Switches over in KubeBlocks 0.7 and 0.9, by running the add-on's switchover command in a Job with the primary's environment and scripts.
 *
 * @param executor holds the command and its arguments
 * @param prefixes the name prefixes of the environment variables that describe the primary
 */
record JobSwitchover(
        String image, JsonNode executor, List<JsonNode> env, List<String> scriptVolumes, List<String> prefixes)
        implements Promoter {
    static final String REPLICATION = "KB_REPLICATION_PRIMARY_POD_";
    static final String CONSENSUS = "KB_CONSENSUS_LEADER_POD_";
    static final List<String> EVERY_PREFIX = List.of("KB_LEADER_POD_", REPLICATION, CONSENSUS);
    private static final String CREDENTIAL_PLACEHOLDER = "$(CONN_CREDENTIAL_SECRET_NAME)";

    static List<String> scriptVolumes(JsonNode selectors, JsonNode scripts) {
        return Document.names(selectors).stream()
                .map(name -> Document.named(scripts, name).path("volumeName").asText())
                .toList();
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        Pod primary = state.requirePod(handover.from());
        new CommandJob(state).start(key, pod(state, primary, handover.to().name()), limit);
    }

    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void followHandover(ComponentState state, String key, Duration limit) {
        new CommandJob(state).follow(key, limit);
    }

    @Override
    public void cleanUp(ComponentState state) {
        new CommandJob(state).removeAll();
    }

    private PodSpec pod(ComponentState state, Pod primary, String candidate) {
        Container database = primary.getSpec().getContainers().get(0);
        String jobImage = image.isEmpty() ? database.getImage() : image;
        List<String> command = Document.texts(executor.path("command"));
        PodSpec pod = JobPods.beside(primary, database.getName(), jobImage, command, List.of());
        Container job = pod.getContainers().get(0);

        List<EnvVar> variables = new ArrayList<>();
        env.forEach(json -> variables.add(variable(json, state.cluster().name())));
        for (String prefix : prefixes) {
            variables.add(new EnvVar(prefix + "IP", primary.getStatus().getPodIP(), null));
            variables.add(new EnvVar(prefix + "NAME", Pods.name(primary), null));
            variables.add(new EnvVar(prefix + "FQDN", Pods.name(primary) + "." + state.service(), null));
        }
        variables.addAll(job.getEnv());
        variables.add(new EnvVar("KB_SWITCHOVER_CANDIDATE_NAME", candidate, null));
        variables.add(new EnvVar("KB_SWITCHOVER_CANDIDATE_FQDN", candidate + "." + state.service(), null));

        job.setEnv(variables);
        job.setArgs(Document.texts(executor.path("args")));
        job.setImagePullPolicy("IfNotPresent");
        job.setVolumeMounts(database.getVolumeMounts().stream()
                .filter(mount -> scriptVolumes.contains(mount.getName()))
                .toList());
        pod.setVolumes(primary.getSpec().getVolumes().stream()
                .filter(volume -> scriptVolumes.contains(volume.getName()))
                .toList());
        return pod;
    }

    private static EnvVar variable(JsonNode json, String cluster) {
        EnvVar variable = Payloads.json().convertValue(json, EnvVar.class);
        if (json.at("/valueFrom/secretKeyRef/name").asText().equals(CREDENTIAL_PLACEHOLDER)) {
            variable.getValueFrom().getSecretKeyRef().setName(cluster + "-conn-credential");
        }
        return variable;
    }
}
