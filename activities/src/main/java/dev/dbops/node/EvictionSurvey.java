package dev.dbops.node;

import com.google.common.collect.Maps;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Workload;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.node.EvictionLease.Attempts;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Rescheduling;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers what {@link EvictionRule} needs to know about a cluster's pods, its nodes and its other evictions. */
record EvictionSurvey(KubernetesClient api, LiveComponent live, LiveComponent.Snapshot snapshot) {
    private static final Duration TIME_TO_RETURN = Duration.ofMinutes(5);

    /** How long a drain may take to get round to the other members on the primary's node. */
    private static final Duration TIME_FOR_NEIGHBOURS = Duration.ofSeconds(15);

    EvictionRule.Circumstances circumstances(Member member, Attempts attempts, List<Attempts> others) {
        return new EvictionRule.Circumstances(
                Maps.transformValues(attempts.outages(), EvictionLease.Outage::length),
                inTransit(attempts.last().minus(TIME_TO_RETURN), others),
                Maps.filterValues(snapshot.reading().members(), MemberState::eligibleSoon)
                        .keySet(),
                cordonedNodes(),
                neighboursMayMove(attempts, others),
                whyStuck(member));
    }

    private Set<String> inTransit(Instant lately, List<Attempts> others) {
        Set<String> names = new HashSet<>(Pods.namesWhere(
                snapshot.state().pods(),
                each -> Pods.terminating(each)
                        || Instant.parse(each.getMetadata().getCreationTimestamp())
                                .isAfter(lately)));
        others.stream().filter(each -> each.allowedSince(lately)).forEach(each -> names.add(each.pod()));
        return names;
    }

    private Set<String> cordonedNodes() {
        return Nodes.cordonedAmong(
                api,
                snapshot.component().members().stream()
                        .flatMap(each -> Stream.ofNullable(each.node()))
                        .collect(Collectors.toSet()));
    }

    /** Even a neighbour that was let go may still be here, if its evictor has not had the answer yet. */
    private boolean neighboursMayMove(Attempts attempts, List<Attempts> others) {
        Set<String> present = snapshot.state().pods().stream().map(Pods::uid).collect(Collectors.toSet());
        return attempts.waited().compareTo(TIME_FOR_NEIGHBOURS) < 0
                || others.stream().anyMatch(each -> present.contains(each.uid()));
    }

    private Optional<Pending> whyStuck(Member member) {
        Component component = snapshot.component();
        return member.leads() && !component.has(Workload.Trait.EXCLUSIVE_VOLUME)
                ? Optional.empty()
                : new Rescheduling(snapshot.state(), live.engine(), component).whyStuck(member.name());
    }
}
