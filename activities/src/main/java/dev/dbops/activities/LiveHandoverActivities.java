package dev.dbops.activities;

import com.google.common.collect.Iterables;
import dev.dbops.attempt.Finding;
import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.spi.CatchUp.LastWrites;
import dev.dbops.steps.CandidateRule;
import dev.dbops.steps.Handover;
import dev.dbops.steps.HandoverActivities;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Chooses the new primary, requests the switchover once, and confirms it by querying the database. */
public record LiveHandoverActivities(Clusters clusters) implements HandoverActivities {
    @Override
    public Handover chooseCandidate(Scope scope, CandidateRule rule) {
        LiveComponent live = clusters.component(scope);
        return live.await("one primary and a caught-up candidate", scope.limit(), snapshot -> {
            Component component = snapshot.component();
            Optional<Pending> unsure = HandoverAttempt.unsure(component);
            if (unsure.isPresent()) {
                return Finding.notYet(unsure.get().reason());
            }
            Member primary = component.primary().orElseThrow();
            Set<String> cordoned = Nodes.cordonedAmong(snapshot.state().api(), rule.nodesInQuestion(component));
            Optional<Member> next = rule.satisfiedBy(primary) ? Optional.of(primary) : rule.best(component, cordoned);
            if (next.isEmpty()) {
                return Finding.notYet(rule.objections(component) + ", so " + primary.name() + " stays primary");
            }
            List<String> followers = followers(live, snapshot, next.get());
            return Finding.found(new Handover(primary.pod(), next.get().pod(), followers, rule.maxLag()));
        });
    }

    @Override
    public PauseResult handOver(
            Scope scope, Handover handover, String key, @Nullable PlannedPause promise, boolean mayPostpone) {
        LiveComponent live = clusters.component(scope);
        return new HandoverAttempt(live, scope, handover, new ClientHold(clusters, scope, live, promise), mayPostpone)
                .make(key);
    }

    @Override
    public void awaitNextAttempt(Scope scope, Handover handover, String obstacle) {
        LiveComponent live = clusters.component(scope);
        String awaited = "it to be safe to switch over to " + handover.to().name();
        live.await(awaited, scope.limit(), now -> Finding.unless(HandoverAttempt.obstacle(now.component(), handover)));
        new ClientHold(clusters, scope, live, null).awaitNextTry(obstacle);
    }

    @Override
    public void followHandover(Scope scope, String key) {
        LiveComponent live = clusters.component(scope);
        live.engine().promoter().followHandover(live.read(), key, scope.limit());
    }

    @Override
    public @Nullable String awaitHandover(Scope scope, Handover handover) {
        String candidate = handover.to().name();
        LiveComponent live = clusters.component(scope);
        String then = "and check the roles there; the switchover has been requested, so do not repeat it if "
                + candidate + " is primary";
        String awaited = candidate + " to be primary with the others following";
        AtomicBoolean demoted = new AtomicBoolean();
        AtomicReference<@Nullable LastWrites> lastWrites = new AtomicReference<>();
        live.waitFor(awaited, scope.limit(), then).until(() -> {
            LiveComponent.Snapshot snapshot = live.snapshot();
            Component component = snapshot.component();
            if (component.anyMember(member -> member.pod().equals(handover.from()) && member.role() == Role.REPLICA)) {
                demoted.set(true);
            }
            Optional<String> unsettled = component.roleProblem();
            if (unsettled.isPresent()) {
                return Finding.notYet(unsettled.get());
            }
            Member primary = component.primary().orElseThrow();
            if (primary.name().equals(handover.from().name()) && demoted.get()) {
                throw new PermanentFailure("the database did not promote " + candidate + ", and made " + primary.name()
                        + " primary again" + Failures.NEXT + "see the log of " + candidate + " for the reason");
            } else if (primary.name().equals(handover.from().name())) {
                return Finding.notYet(primary.name() + " is still primary");
            } else if (!primary.name().equals(candidate)) {
                throw new PermanentFailure("the database made " + primary.name() + " primary, not " + candidate
                        + "; switch over again if that matters");
            }
            if (lastWrites.get() == null) {
                lastWrites.set(requireLastWrites(scope, live, snapshot, handover));
            }
            for (String name : Iterables.concat(List.of(candidate), handover.followers())) {
                Member member = component.member(name).orElse(Member.absent(name));
                if (!member.replicating()) {
                    return Finding.notYet(member.condition() + ", though " + candidate + " is primary now");
                }
            }
            return Finding.found(true);
        });
        return lastWrites.get() == LastWrites.UNKNOWN
                ? "dbops could not read the WAL of " + candidate + " to confirm that it has the last writes of "
                        + handover.from().name()
                : null;
    }

    @Override
    public void cleanUpHandover(Scope scope) {
        LiveComponent live = clusters.component(scope);
        live.engine().promoter().cleanUp(live.read());
    }

    /** The data check cannot tell this, since it knows only the position from before the switchover. */
    private static LastWrites requireLastWrites(
            Scope scope, LiveComponent live, LiveComponent.Snapshot snapshot, Handover handover) {
        Pod promoted = snapshot.state().primaryPod(snapshot.component()).orElseThrow();
        LastWrites seen = live.engine()
                .catchUp()
                .filter(any -> !scope.accepts(HazardCode.DATA_LOSS))
                .map(it -> it.lastWritesOn(snapshot.state(), promoted))
                .orElse(LastWrites.PRESENT);
        if (seen == LastWrites.MISSING) {
            throw new PermanentFailure(
                    "data may be missing: " + handover.to().name() + " was promoted without the last WAL of "
                            + handover.from().name() + ", which crashed or could no longer replicate" + Failures.NEXT
                            + "check for the writes that clients made just before the switchover");
        }
        return seen;
    }

    private static List<String> followers(LiveComponent live, LiveComponent.Snapshot snapshot, Member next) {
        return snapshot.component().members().stream()
                .filter(member -> member.replicating() && !member.equals(next))
                .filter(member -> !member.leads() || !live.engine().promoter().leavesWhenHandingOver(snapshot.state()))
                .map(Member::name)
                .toList();
    }
}
