package dev.dbops.activities;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.clients.HeldClients;
import dev.dbops.clients.PromisedHold;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.steps.Handover;
import dev.dbops.steps.HandoverActivities;
import dev.dbops.steps.Succession;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses, asks once, and judges by what the database then says. */
public record LiveHandoverActivities(Clusters clusters) implements HandoverActivities {
    @Override
    public Handover chooseCandidate(Scope scope, Succession succession) {
        LiveComponent live = clusters.component(scope);
        return live.await("one primary and a caught-up candidate", scope.limit(), look -> {
            Component component = look.component();
            Optional<String> unsure = HandoverAttempt.unsure(component);
            if (unsure.isPresent()) {
                return Finding.notYet(unsure.get());
            }
            Member primary = component.primary().orElseThrow();
            Set<String> cordoned = Nodes.cordonedAmong(look.site().api(), succession.nodesInQuestion(component));
            return (succession.satisfiedBy(primary) ? Optional.of(primary) : succession.best(component, cordoned))
                    .map(next -> Finding.found(
                            new Handover(primary.pod(), next.pod(), followers(live, look, next), succession.maxLag())))
                    .orElseGet(() -> Finding.notYet(
                            succession.objections(component) + ", so " + primary.name() + " stays primary"));
        });
    }

    @Override
    public HeldClients handOver(
            Scope scope, Handover handover, String key, @Nullable PromisedHold promise, boolean mayPostpone) {
        LiveComponent live = clusters.component(scope);
        return new HandoverAttempt(live, scope, handover, new ClientHold(clusters, scope, live, promise), mayPostpone)
                .make(key);
    }

    @Override
    public void awaitNextAttempt(Scope scope, Handover handover, String obstacle) {
        LiveComponent live = clusters.component(scope);
        live.await(
                "it to be safe to hand over to " + handover.to().name(),
                scope.limit(),
                look -> Finding.unless(HandoverAttempt.obstacle(look.component(), handover), true));
        new ClientHold(clusters, scope, live, null).awaitNextTry(obstacle);
    }

    @Override
    public void followHandover(Scope scope, String key) {
        LiveComponent live = clusters.component(scope);
        live.engine().followHandover(live.site(), key, scope.limit());
    }

    @Override
    public void awaitHandover(Scope scope, Handover handover) {
        String candidate = handover.to().name();
        LiveComponent live = clusters.component(scope);
        String then = "and do not repeat the handover before you have: it has been sent";
        live.waitFor(candidate + " to be primary with the others following", scope.limit(), then)
                .until(() -> {
                    Component component = live.look().component();
                    Optional<String> unsettled = component.roleProblem();
                    if (unsettled.isPresent()) {
                        return Finding.notYet(unsettled.get());
                    }
                    Member primary = component.primary().orElseThrow();
                    if (primary.name().equals(handover.from().name())) {
                        return Finding.notYet(primary.name() + " is still primary");
                    } else if (!primary.name().equals(candidate)) {
                        throw new PermanentFailure("the database made " + primary.name() + " primary, not " + candidate
                                + "; switch over again if that matters");
                    }
                    return Finding.unless(
                            Stream.concat(
                                            Stream.of(primary),
                                            handover.followers().stream()
                                                    .map(name -> component
                                                            .member(name)
                                                            .orElse(Member.absent(name))))
                                    .filter(member -> !member.replicating())
                                    .map(member -> member.condition() + ", though " + candidate + " is primary now")
                                    .findFirst(),
                            true);
                });
    }

    @Override
    public void cleanUpHandover(Scope scope) {
        LiveComponent live = clusters.component(scope);
        live.engine().cleanUp(live.site());
    }

    private static List<String> followers(LiveComponent live, LiveComponent.Look look, Member next) {
        return look.component().members().stream()
                .filter(member -> member.replicating() && !member.equals(next))
                .filter(member -> !member.leads() || !live.engine().leavesWhenHandingOver(look.site()))
                .map(Member::name)
                .toList();
    }
}
