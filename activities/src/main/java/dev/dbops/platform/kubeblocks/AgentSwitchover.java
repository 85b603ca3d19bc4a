package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Wait;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Promoter;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Switches over in KubeBlocks 1.0, by asking the kbagent sidecar in the primary's pod to run the add-on's switchover action. */
record AgentSwitchover(ClusterObject object, JsonNode action) implements Promoter {
    private static final Pattern DOMAIN = Pattern.compile("-headless\\.[-a-z0-9]+\\.svc\\.([-a-z0-9.]+)");

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        awaitPrecondition(state.component(), limit);
        Pod primary = state.requirePod(handover.from());
        ObjectNode parameters = parameters(state, primary, handover.to().name());
        for (Pod pod : targets(state, primary)) {
            new Agent(state.api(), pod).run("switchover", parameters, limit);
        }
    }

    private ObjectNode parameters(ComponentState state, Pod primary, String candidate) {
        JsonNode variables = object.workload(state.component())
                .map(workload -> workload.at("/spec/templateVars"))
                .orElse(MissingNode.getInstance());
        // The add-on's script compares the FQDNs that we pass with those from KubeBlocks, so use the same cluster DNS
        // domain as KubeBlocks.
        Matcher domain = DOMAIN.matcher(variables.toString());
        String suffix = "." + state.service() + "." + state.namespace() + ".svc."
                + (domain.find() ? domain.group(1) : "cluster.local");
        String role = Pods.label(primary, KubeBlocksEngine.ROLE).orElse("");
        ObjectNode parameters = JsonNodeFactory.instance
                .objectNode()
                .put("KB_SWITCHOVER_CURRENT_NAME", Pods.name(primary))
                .put("KB_SWITCHOVER_CURRENT_FQDN", Pods.name(primary) + suffix)
                .put("KB_SWITCHOVER_ROLE", role)
                .put("KB_SWITCHOVER_CANDIDATE_NAME", candidate)
                .put("KB_SWITCHOVER_CANDIDATE_FQDN", candidate + suffix);
        variables.forEachEntry(parameters::set);
        return parameters;
    }

    private List<Pod> targets(ComponentState state, Pod primary) {
        JsonNode choice = action.path("exec").has("targetPodSelector") ? action.path("exec") : action;
        String role = choice.path("matchingKey").asText();
        List<Pod> running = state.running(Agent.CONTAINER);
        Predicate<Pod> hasRole = pod -> Pods.hasLabel(pod, KubeBlocksEngine.ROLE, role);
        List<Pod> targets =
                switch (choice.path("targetPodSelector").asText()) {
                    case "All" -> running;
                    case "Role" -> running.stream().filter(hasRole).toList();
                    default -> List.of(primary);
                };
        if (targets.isEmpty()) {
            throw new PermanentFailure(
                    "no pod of " + state.component()
                            + " fits the targetPodSelector of its switchover action; check that selector in the ComponentDefinition, and the pods' role labels");
        }
        return targets;
    }

    /** Waits until the switchover action's preCondition (such as ClusterReady) is met, because kbagent does not check that itself. */
    private void awaitPrecondition(String component, Duration limit) {
        String precondition = action.path("preCondition").asText("");
        // Do not wait while dbops has suspended KubeBlocks' rollout: the phase then stays Updating, and dbops has just
        // checked the members itself.
        if (isMet(precondition, component) || Phases.hasHeldRollout(object.read())) {
            return;
        }
        new Wait("the switchover action's precondition", limit, "see the Cluster's status", List.of(object.resource()))
                .until(() -> isMet(precondition, component)
                        ? Finding.found(true)
                        : Finding.notYet(precondition + " is not met"));
        throw new IllegalStateException("the precondition " + precondition
                + " is now met; dbops will check the members again before it switches over");
    }

    private boolean isMet(String precondition, String component) {
        return switch (precondition) {
            case "ClusterReady" -> isRunning("/status/phase");
            case "ComponentReady" -> isRunning("/status/components/" + component + "/phase");
            case "RuntimeReady" ->
                object.workload(component)
                        .filter(set -> set.at("/status/readyReplicas").asInt()
                                == set.at("/spec/replicas").asInt())
                        .isPresent();
            default -> true;
        };
    }

    private boolean isRunning(String phase) {
        return object.read().text(phase).equals("Running");
    }
}
