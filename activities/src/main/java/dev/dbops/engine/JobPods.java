package dev.dbops.engine;

import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Resources;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds the pod spec of a {@link CommandJob} from a member's pod. */
public final class JobPods {
    static final String CONTAINER = "switchover";

    private static final Map<String, String> REQUESTS = Map.of("cpu", "50m", "memory", "64Mi");
    private static final Map<String, String> LIMITS = Map.of("cpu", "1", "memory", "512Mi");
    private static final Pattern LABEL = Pattern.compile("metadata\\.labels\\['(.+)']");

    private JobPods() {}

    /** Returns a pod spec with the primary's environment, service account, nodeSelector and tolerations, but none of its volumes. */
    public static PodSpec beside(
            Pod primary, String container, String image, List<String> command, List<EnvVar> extra) {
        PodSpec spec = primary.getSpec();
        Container database = spec.getContainers().stream()
                .filter(each -> each.getName().equals(container))
                .findFirst()
                .orElseThrow();
        return new PodSpecBuilder()
                .withServiceAccountName(spec.getServiceAccountName())
                .withAutomountServiceAccountToken(spec.getAutomountServiceAccountToken())
                .withSecurityContext(spec.getSecurityContext())
                .withImagePullSecrets(spec.getImagePullSecrets())
                .withTolerations(spec.getTolerations())
                .withNodeSelector(spec.getNodeSelector())
                .addNewContainer()
                .withName(CONTAINER)
                .withResources(resources(database))
                .withImage(image)
                .withCommand(command)
                .withSecurityContext(database.getSecurityContext())
                .withEnvFrom(database.getEnvFrom())
                .withEnv(database.getEnv().stream()
                        .map(variable -> asInPrimary(variable, primary))
                        .toList())
                .addAllToEnv(extra)
                .endContainer()
                .build();
    }

    /** Copies the database's requests and limits to the Job, capped at small values, because a ResourceQuota may require them. */
    private static ResourceRequirements resources(Container database) {
        Resources stated = Templates.resources(database.getResources());
        return new ResourceRequirements(
                List.of(), atMost(stated.limits(), LIMITS), atMost(stated.requests(), REQUESTS));
    }

    private static Map<String, Quantity> atMost(Map<String, String> stated, Map<String, String> caps) {
        Map<String, Quantity> amounts = new TreeMap<>();
        caps.forEach((resource, cap) -> {
            String amount = stated.get(resource);
            if (amount != null) {
                amounts.put(resource, new Quantity(Quantities.compare(amount, cap) < 0 ? amount : cap));
            }
        });
        return amounts;
    }

    /** Fills a downward API variable with the primary pod's value. Otherwise the variable would describe the Job's own pod. */
    private static EnvVar asInPrimary(EnvVar variable, Pod primary) {
        if (variable.getValueFrom() != null && variable.getValueFrom().getResourceFieldRef() != null) {
            EnvVar copy = new EnvVarBuilder(variable).build();
            copy.getValueFrom().getResourceFieldRef().setContainerName(null);
            return copy;
        } else if (variable.getValueFrom() == null || variable.getValueFrom().getFieldRef() == null) {
            return variable;
        }
        String path = variable.getValueFrom().getFieldRef().getFieldPath();
        Matcher label = LABEL.matcher(path);
        String value =
                switch (path) {
                    case "metadata.name" -> Pods.name(primary);
                    case "metadata.uid" -> primary.getMetadata().getUid();
                    case "spec.nodeName" -> primary.getSpec().getNodeName();
                    case "status.podIP" -> primary.getStatus().getPodIP();
                    case "status.hostIP" -> primary.getStatus().getHostIP();
                    default ->
                        label.matches() ? Pods.label(primary, label.group(1)).orElse("") : null;
                };
        return value == null ? variable : new EnvVar(variable.getName(), value, null);
    }
}
