package dev.dbops.platform;

import static java.util.stream.Collectors.toSet;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Placement;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.spi.Engine;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the risks of restarting a member whose new pod could not run on the same node, for example because the node is cordoned. */
public record Rescheduling(ComponentState state, Engine engine, Component seen) {

    /** Returns the pod that would replace the given pod, as the scheduler would see it, except that nodeName is still the old pod's. */
    public static Pod successor(ComponentState state, Pod pod) {
        boolean fromNewTemplate = (state.resource() instanceof StatefulSet || state.resource() instanceof Deployment)
                && state.outdated().contains(Pods.name(pod))
                && !state.workload().pinned().contains(Pods.name(pod));
        if (!fromNewTemplate) {
            return pod;
        }
        PodSpec template = state.podSpec();
        return new PodBuilder(pod)
                .editSpec()
                .withNodeSelector(template.getNodeSelector())
                .withAffinity(template.getAffinity())
                .withTopologySpreadConstraints(template.getTopologySpreadConstraints())
                .withContainers(template.getContainers())
                .addAllToTolerations(template.getTolerations()) // add, to keep tolerations from webhooks
                .endSpec()
                .build();
    }

    /** Returns why the member's next pod would find no node, or empty if it would or the worker may not read nodes. */
    public Optional<Pending> whyStuck(String member) {
        return addTo(Survey.of(Map.of(), List.of())).memberHazards().stream()
                .filter(each -> each.member().equals(member) && each.hazard().is(HazardCode.UNSCHEDULABLE))
                .findFirst()
                .map(each -> new Pending(each.hazard().message()));
    }

    /** Adds a hazard for each member that could not return to its node. Adds none if the worker lacks the RBAC permission to read nodes. */
    Survey addTo(Survey survey) {
        if (state.podSpec().getNodeName() != null && state.resource() instanceof StatefulSet) {
            return survey; // nodeName bypasses the scheduler
        }
        Stream<String> inUse = seen.members().stream().map(Member::node).filter(Objects::nonNull);
        Map<String, Node> nodes = Nodes.readable(state.api(), inUse.collect(toSet()));
        Survey result = survey;
        for (Member member : seen.members()) {
            Pod next =
                    state.pod(member.name()).map(pod -> successor(state, pod)).orElse(null);
            Node node = member.node() == null ? null : nodes.get(member.node());
            Optional<String> barred =
                    next == null || node == null ? Optional.empty() : Placement.whyExcluded(next, node);
            if (next != null && barred.isPresent()) {
                result = addLeaving(result, member, next, member.node() + " " + barred.get());
            }
        }
        return result;
    }

    private Survey addLeaving(Survey survey, Member member, Pod next, String barred) {
        try {
            Placement placement = Placement.read(
                    state.kubernetes(), next, state.api().nodes().list().getItems());
            Survey result = survey;
            Optional<String> why = placement.whyUnschedulable();
            // No hazard for a member that is already down: staying Pending is no worse, and a rollback must be able to
            // replace its pod.
            if (why.isPresent() && member.health() != Health.DOWN) {
                Hazard pending = HazardCode.UNSCHEDULABLE.of(
                        member.name() + " would stay Pending: " + barred + ", and it " + why.get(),
                        "make " + member.node()
                                + " schedulable for the pod again, or add a node on which the pod fits");
                result = plus(survey, member, Survey.Event.EVICTION, pending);
            }
            Optional<String> hostPath = placement.hostPathLeftBehind();
            return hostPath.isPresent() && engine.holdsState(state)
                    ? startsEmpty(result, member, hostPath.get(), barred)
                    : result;
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            Hazard unchecked = HazardCode.UNCHECKED.blocking(
                    barred + ", and the worker may not read the nodes and PersistentVolumes that show whether "
                            + member.name() + " and its data can move",
                    "set the chart's value " + RbacRules.NODES.chartValue());
            return plus(survey, member, Survey.Event.EVICTION, unchecked);
        }
    }

    private static Survey plus(Survey survey, Member member, Survey.Event event, Hazard hazard) {
        return survey.plusMemberHazards(List.of(new Survey.MemberHazard(member.name(), event, hazard)));
    }

    /** Records that a member would restart empty on another node. That loses data if it is the only member; otherwise it can resync from a primary. */
    private Survey startsEmpty(Survey survey, Member member, String volume, String barred) {
        String why = "would leave the hostPath volume " + volume + " behind and start empty on another node, since "
                + barred;
        if (seen.members().size() == 1) {
            String advice = "keep the pod on " + member.node()
                    + " with a nodeSelector, or move its data to a volume that can follow it";
            Hazard loss = HazardCode.DATA_LOSS.of(member.name() + " " + why, advice);
            return plus(survey, member, Survey.Event.NEXT_START, loss);
        }
        Map<String, String> unsaved = new TreeMap<>(survey.unsaved());
        unsaved.putIfAbsent(member.name(), why);
        return survey.withUnsaved(unsaved);
    }
}
