package dev.dbops.activities;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.lifecycle.HeldClients;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.steps.Handover;
import dev.dbops.steps.HandoverActivities;
import dev.dbops.steps.Succession;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses, asks once, and judges by what the database then says. */
public record LiveHandoverActivities(Clusters clusters) implements HandoverActivities {
    /** How long a retry watches for the effect of a request that an earlier attempt may have sent. */
    private static final Duration WAIT_AND_SEE = Duration.ofSeconds(10);

    @Override
    public Handover chooseCandidate(Scope scope, Succession succession) {
        LiveComponent live = clusters.component(scope);
        return live.await("one primary and a caught-up candidate", scope.limit(), look -> {
            Component component = look.component();
            Optional<String> unsure = unsure(component);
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
    public HeldClients handOver(Scope scope, Handover handover, String key) {
        LiveComponent live = clusters.component(scope);
        ClientHold hold = new ClientHold(clusters, scope, live);
        LiveComponent.Look look = awaitSafety(live, scope, handover);
        try {
            if (hold.wanted() && !hasMoved(look.component(), handover)) {
                look = holdClients(hold, live, scope, handover, look);
            }
            if (!hasMoved(look.component(), handover)) {
                live.engine().handOver(look.site(), handover, key, scope.limit());
            }
            live.engine().followHandover(look.site(), key, scope.limit());
        } catch (RuntimeException failure) {
            throw hold.abandonAfter(failure);
        }
        return hold.end(primary -> !primary.name().equals(handover.from().name()));
    }

    /** The checkpoint and the drain each take time, so each is followed by a look. Clients never wait for more than one. */
    private static LiveComponent.Look holdClients(
            ClientHold hold, LiveComponent live, Scope scope, Handover handover, LiveComponent.Look first) {
        hold.prepare(first);
        LiveComponent.Look look = awaitSafety(live, scope, handover);
        if (hasMoved(look.component(), handover)) {
            return look;
        }
        hold.begin();
        look = live.look();
        obstacle(look.component(), handover).ifPresent(why -> {
            throw new IllegalStateException(why);
        });
        return look;
    }

    private static LiveComponent.Look awaitSafety(LiveComponent live, Scope scope, Handover handover) {
        return live.await("it to be safe to hand over to " + handover.to().name(), scope.limit(), look -> {
            boolean early = Heartbeat.isRetry()
                    && !live.engine().handsOverOncePerKey()
                    && Heartbeat.spent().compareTo(WAIT_AND_SEE) < 0;
            return early && !hasMoved(look.component(), handover)
                    ? Finding.notYet("an earlier request may still take effect")
                    : Finding.unless(obstacle(look.component(), handover), look);
        });
    }

    private static Optional<String> obstacle(Component component, Handover handover) {
        Succession chosen = new Succession(handover.to().name(), List.of(), handover.maxLag());
        return hasMoved(component, handover)
                ? Optional.empty()
                : unsure(component)
                        .or(() -> chosen.best(component).isPresent()
                                ? Optional.empty()
                                : Optional.of(chosen.objections(component)));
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

    private static Optional<String> unsure(Component component) {
        return Disruption.uncertainty(component)
                .or(component::roleProblem)
                .or(() -> component.primary().isEmpty()
                        ? Optional.of(component.name() + " has no primary")
                        : Optional.empty());
    }

    private static boolean hasMoved(Component component, Handover handover) {
        return component
                .primary()
                .filter(primary -> !primary.name().equals(handover.from().name()))
                .isPresent();
    }

    private static List<String> followers(LiveComponent live, LiveComponent.Look look, Member next) {
        return look.component().members().stream()
                .filter(member -> member.replicating() && !member.equals(next))
                .filter(member -> !member.leads() || !live.engine().leavesWhenHandingOver(look.site()))
                .map(Member::name)
                .toList();
    }
}
