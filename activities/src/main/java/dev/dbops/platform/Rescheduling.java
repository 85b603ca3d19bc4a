package dev.dbops.platform;

import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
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
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What would become of the members whose next pod cannot return to their node, as when that is cordoned. */
public final class Rescheduling {
    private Rescheduling() {}

    /** The pod that would replace this one, as the scheduler would see it. Its node's name is still the old one's. */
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
                .addAllToTolerations(template.getTolerations()) // admission may have added some of the pod's own
                .endSpec()
                .build();
    }

    /** A worker that may not read nodes cannot see a cordon, and adds nothing. */
    static Survey addTo(Survey survey, ComponentState state, Engine engine, Component seen) {
        if (state.podSpec().getNodeName() != null && state.resource() instanceof StatefulSet) {
            return survey; // the scheduler is not asked
        }
        Map<String, Node> nodes = Nodes.readable(
                state.api(),
                seen.members().stream()
                        .flatMap(member -> Stream.ofNullable(member.node()))
                        .collect(toSet()));
        Survey result = survey;
        for (Member member : seen.members()) {
            Optional<Pod> next = state.pod(member.name()).map(pod -> successor(state, pod));
            Optional<String> barred = next.flatMap(pod ->
                    Optional.ofNullable(member.node()).map(nodes::get).flatMap(node -> Placement.whyBarred(pod, node)));
            if (barred.isPresent()) {
                result = addLeaving(
                        result, state, engine, seen, member, next.orElseThrow(), member.node() + " " + barred.get());
            }
        }
        return result;
    }

    private static Survey addLeaving(
            Survey survey,
            ComponentState state,
            Engine engine,
            Component seen,
            Member member,
            Pod next,
            String barred) {
        try {
            Placement placement = Placement.read(
                    state.kubernetes(), next, state.api().nodes().list().getItems());
            // One that is down loses nothing by being Pending, and a rollback must be able to replace it.
            Survey result = survey.plusMemberHazards(placement
                    .whyUnschedulable()
                    .filter(why -> member.health() != Health.DOWN)
                    .map(why -> new Survey.MemberHazard(
                            member.name(),
                            Survey.Event.EVICTION,
                            HazardCode.UNSCHEDULABLE.of(
                                    member.name() + " would stay Pending: " + barred + ", and it " + why,
                                    "let " + member.node() + " take it again, or add a node that fits")))
                    .stream()
                    .toList());
            return placement
                    .hostPathLeftBehind()
                    .filter(volume -> engine.holdsState(state))
                    .map(volume -> startsEmpty(result, seen, member, volume, barred))
                    .orElse(result);
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            }
            return survey.plusMemberHazards(List.of(new Survey.MemberHazard(
                    member.name(),
                    Survey.Event.EVICTION,
                    HazardCode.UNCHECKED.blocking(
                            barred + ", and the worker may not read the nodes and PersistentVolumes that show whether "
                                    + member.name() + " and its data can move",
                            "set the chart's value " + RbacRules.NODES.chartValue()))));
        }
    }

    /** One of several is like a member with no volume: it may go while a primary stays, from which it copies the data. */
    private static Survey startsEmpty(Survey survey, Component seen, Member member, String volume, String barred) {
        String why = "would leave the hostPath volume " + volume + " behind and start empty on another node, since "
                + barred;
        if (seen.members().size() == 1) {
            return survey.plusMemberHazards(List.of(new Survey.MemberHazard(
                    member.name(),
                    Survey.Event.NEXT_START,
                    HazardCode.DATA_LOSS.of(
                            member.name() + " " + why,
                            "keep it on " + member.node()
                                    + " with a nodeSelector, or move its data to a volume that can follow it"))));
        }
        Map<String, String> unsaved = new TreeMap<>(survey.unsaved());
        unsaved.putIfAbsent(member.name(), why);
        return survey.withUnsaved(unsaved);
    }
}
