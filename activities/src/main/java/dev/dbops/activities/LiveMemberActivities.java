package dev.dbops.activities;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.kubernetes.Pods;
import dev.dbops.member.Disruption;
import dev.dbops.member.MemberActivities;
import dev.dbops.operation.Scope;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Evicts members when the database says that it is safe, and watches them come back. */
public final class LiveMemberActivities implements MemberActivities {
    private final Clusters clusters;

    public LiveMemberActivities(Clusters clusters) {
        this.clusters = clusters;
    }

    @Override
    public boolean evict(Scope scope, List<PodId> pods, boolean outage) {
        return clusters.component(scope).await("it to be safe to restart " + names(pods), scope.limit(), look -> {
            Component component = look.component();
            List<Pod> present = pods.stream()
                    .flatMap(id -> look.site().state().pod(id).stream())
                    .filter(pod -> !Pods.leaving(pod))
                    .toList();
            List<Member> going = present.stream()
                    .flatMap(pod -> component.member(Pods.name(pod)).stream())
                    .toList();
            if (going.isEmpty()) {
                return Finding.found(true);
            }
            // Members planned as down may have recovered since. They then go one at a time, like any other.
            List<Member> down = going.stream()
                    .filter(member -> member.health() == Health.DOWN)
                    .toList();
            List<Member> next = outage ? going : down.isEmpty() ? going.subList(0, 1) : down;
            if (!outage
                    && component.members().size() > 1
                    && component.doubt().isEmpty()
                    && next.stream().anyMatch(Member::leads)) {
                return Finding.found(false);
            }
            Optional<String> obstacle = Optional.ofNullable(component.workload().pending())
                    .or(() -> outage
                            ? Disruption.uncertainty(component)
                            : Disruption.obstacle(
                                    component, next.stream().map(Member::name).toList()))
                    .or(() -> evictAll(scope.cluster().namespace(), next));
            return Finding.unless(
                    obstacle.or(
                            () -> next.size() < going.size() ? Optional.of("they go one at a time") : Optional.empty()),
                    true);
        });
    }

    @Override
    public void awaitReplaced(Scope scope, List<PodId> pods) {
        Casualties casualties = new Casualties();
        LiveComponent live = clusters.component(scope);
        live.await(names(pods) + " to come back", scope.limit(), look -> {
            List<Member> members =
                    members(look.component(), pods.stream().map(PodId::name).toList());
            Optional<Member> old = members.stream()
                    .filter(member -> member.uid() != null && pods.contains(member.pod()))
                    .findFirst();
            if (old.isPresent()) {
                return Finding.notYet(old.get().name() + " is still terminating");
            }
            casualties.check(members);
            return Finding.unless(
                    Member.firstProblem(members).or(() -> live.engine().afterReplacing(look.site())), true);
        });
    }

    @Override
    public void awaitMembers(Scope scope, List<String> names) {
        Casualties casualties = new Casualties();
        clusters.component(scope).await(Names.list(names) + " to be healthy", scope.limit(), look -> {
            List<Member> members = members(look.component(), names);
            casualties.check(members);
            return Finding.unless(Member.firstProblem(members), true);
        });
    }

    @Override
    public Component awaitHealthy(Scope scope, boolean upToDate, List<String> excused, Duration stall) {
        Casualties casualties = new Casualties();
        Headway headway = new Headway(stall);
        LiveComponent live = clusters.component(scope);
        return live.await(scope.component() + " to be healthy", scope.limit(), look -> {
            Component component = look.component();
            List<Member> judged = component.members().stream()
                    .filter(member -> !excused.contains(member.name()) && !(upToDate && member.outdated()))
                    .toList();
            casualties.check(judged);
            Optional<String> problem = component
                    .problemExcusing(excused)
                    .or(() -> Optional.ofNullable(component.workload().pending()))
                    .or(() -> component.members().stream()
                            .filter(member -> upToDate && member.outdated())
                            .map(member -> member.name() + " still runs the old template")
                            .findFirst());
            problem.ifPresent(seen ->
                    headway.require(judged.stream().filter(Member::healthy).count(), scope.component(), seen));
            return Finding.unless(
                    problem.or(() -> upToDate ? live.engine().afterReplacing(look.site()) : Optional.empty()),
                    component);
        });
    }

    /** Returns what stopped it, if anything. */
    private Optional<String> evictAll(String namespace, List<Member> members) {
        for (Member member : members) {
            try {
                boolean evicted = clusters.kubernetes()
                        .api()
                        .pods()
                        .inNamespace(namespace)
                        .withName(member.name())
                        .evict(new EvictionBuilder()
                                .withNewMetadata()
                                .withNamespace(namespace)
                                .withName(member.name())
                                .endMetadata()
                                .withDeleteOptions(new DeleteOptionsBuilder()
                                        .withNewPreconditions()
                                        .withUid(member.uid())
                                        .endPreconditions()
                                        .build())
                                .build());
                if (!evicted) {
                    return Optional.of("a PodDisruptionBudget forbids evicting " + member.name());
                }
            } catch (KubernetesClientException failure) {
                if (failure.getCode() != 404 && failure.getCode() != 409) {
                    throw failure;
                }
                return Optional.of(member.name() + " changed as it was being evicted");
            }
        }
        return Optional.empty();
    }

    private static List<Member> members(Component component, List<String> names) {
        return names.stream()
                .map(name -> component.member(name).orElse(Member.absent(name)))
                .toList();
    }

    private static String names(List<PodId> pods) {
        return Names.list(pods.stream().map(PodId::name).toList());
    }
}
