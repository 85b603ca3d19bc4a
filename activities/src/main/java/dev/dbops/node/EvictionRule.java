package dev.dbops.node;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Workload;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.restart.RestartRequest;
import dev.dbops.steps.CandidateRule;
import dev.dbops.switchover.SwitchoverRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Decides what an eviction of a member, by anyone but dbops, has to wait for. */
final class EvictionRule {
    /** How long a primary waits for any unhealthy replica, which may only be restarting or reconnecting. */
    private static final Duration TIME_TO_RECOVER = Duration.ofMinutes(1);

    private EvictionRule() {}

    sealed interface Verdict {}

    record Allow() implements Verdict {}

    record Delay(String why) implements Verdict {}

    /** An operation has to come first. */
    sealed interface MakeWay extends Verdict {
        OperationRequest request(Target target, Options options, String pod);

        /** Tells the evictor what the operation {@code id} is doing. */
        String underWay(String pod, String id);

        /** What the pod still is if the operation has failed. */
        String unchangedState();
    }

    record SwitchOver(Member candidate) implements MakeWay {
        @Override
        public OperationRequest request(Target target, Options options, String pod) {
            return new SwitchoverRequest(target, options, List.of(candidate.name()), null, List.of(pod));
        }

        @Override
        public String underWay(String pod, String id) {
            return pod + " is the primary; the operation " + id + " is switching over to " + candidate.name();
        }

        @Override
        public String unchangedState() {
            return "the primary";
        }
    }

    record Restart() implements MakeWay {
        @Override
        public OperationRequest request(Target target, Options options, String pod) {
            return RestartRequest.of(target, options);
        }

        @Override
        public String underWay(String pod, String id) {
            return pod + " must stop before another pod uses its volume; the operation " + id + " is replacing it";
        }

        @Override
        public String unchangedState() {
            return "running";
        }
    }

    /**
     * What is known of an eviction besides the database's state.
     *
     * @param downFor how long each member that is not replicating is known to have been so
     * @param inTransit the members whose pods were evicted or created lately, and so may soon be healthy on another node
     * @param eligibleSoon the replicas that may not be promoted now, for a reason that passes by itself
     * @param cordoned the cordoned nodes among the members'
     * @param neighboursMayMove whether replicas on the member's own node may yet be evicted too, as in a drain that has just begun
     * @param stuck why the member's next pod would find no node
     */
    record Circumstances(
            Map<String, Duration> downFor,
            Set<String> inTransit,
            Set<String> eligibleSoon,
            Set<String> cordoned,
            boolean neighboursMayMove,
            Optional<Pending> stuck) {}

    /** {@code whyNotDown} is the engine's reason that the member cannot be spared now. */
    static Verdict judge(Component component, Member member, Optional<Pending> whyNotDown, Circumstances now) {
        if (component.has(Workload.Trait.EXCLUSIVE_VOLUME)) {
            return judgeDeployment(component, member, now);
        } else if (member.health() == Health.DOWN || component.members().size() < 2) {
            return new Allow();
        } else if (!member.leads()) {
            // If the primary must follow it, a replica that left long before might come back first, and be promoted
            // with stale data.
            boolean primaryIsTrapped = component
                    .primary()
                    .filter(primary -> isOn(primary, now.cordoned())
                            && candidateAwayFrom(component, primary, now.cordoned())
                                    .isEmpty())
                    .isPresent();
            return whyNotDown
                    .or(() -> now.stuck().filter(any -> primaryIsTrapped))
                    .<Verdict>map(pending -> new Delay(pending.reason()))
                    .orElse(new Allow());
        } else if (component.database().limitation(Limitation.NO_HANDOVER).isPresent()) {
            return new Allow();
        }
        List<Member> replicas = component.membersWhere(each -> !each.leads());
        Optional<Member> away = candidateAwayFrom(component, member, now.cordoned());
        Optional<Member> coming = replicas.stream()
                .filter(each -> !each.healthy()
                        && (each.replicating()
                                || now.inTransit().contains(each.name())
                                || now.downFor()
                                                .getOrDefault(each.name(), Duration.ZERO)
                                                .compareTo(TIME_TO_RECOVER)
                                        < 0))
                .findFirst();
        Optional<Member> any =
                new CandidateRule(null, List.of(), Member.CAUGHT_UP_BYTES).best(component, now.cordoned());
        if (away.isPresent()) {
            return new SwitchOver(away.get());
        } else if (coming.isPresent()) {
            return new Delay(
                    member.name() + " is the primary, and " + coming.get().condition());
        } else if (any.isEmpty()) {
            return replicas.stream()
                    .filter(each -> each.healthy() && now.eligibleSoon().contains(each.name()))
                    .findFirst()
                    .<Verdict>map(each ->
                            new Delay(member.name() + " is the primary, and " + each.name() + " " + each.ineligible()))
                    .orElse(new Allow());
        }
        // A new primary on a node that is being drained would have to move again, as would its successor.
        if (isOn(any.get(), now.cordoned())) {
            return new Delay(member.name() + " is the primary, and no replica is on a node that stays");
        }
        return now.neighboursMayMove()
                ? new Delay(member.name() + " is the primary, and " + any.get().name()
                        + " shares its node, so it may be evicted next")
                : new SwitchOver(any.get());
    }

    /**
     * Whatever its strategy, a Deployment starts the next pod while an evicted one still runs on the volume. That holds for a server that is down
     * too, since the kubelet may be starting it again at this moment.
     */
    private static Verdict judgeDeployment(Component component, Member member, Circumstances now) {
        if (member.outdated()) {
            // The old ReplicaSet would replace it, even if the new template fits no node.
            return new Delay(component.title() + " has a rollout under way, and a restart would trade "
                    + member.name()
                    + " for a pod that may not start; undo the rollout, or finish it with dbops restart");
        } else if (member.health() == Health.DOWN && component.anyMember(Member::outdated)) {
            return new Allow(); // the new pod of a stuck rollout; a restart would stop the old one, which serves
        }
        return now.stuck().isPresent() ? new Allow() : new Restart();
    }

    /** Returns the best replica that is neither on the primary's node nor on a cordoned one. */
    static Optional<Member> candidateAwayFrom(Component component, Member primary, Set<String> cordoned) {
        List<String> avoided =
                component.namesWhere(each -> Objects.equals(each.node(), primary.node()) || isOn(each, cordoned));
        return new CandidateRule(null, avoided, Member.CAUGHT_UP_BYTES).best(component);
    }

    private static boolean isOn(Member member, Set<String> nodes) {
        return member.node() != null && nodes.contains(member.node());
    }
}
