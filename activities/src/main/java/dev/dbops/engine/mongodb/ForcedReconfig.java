package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.failover.FreshCopy;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Failover;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a replica set its majority back by removing the lost members from its configuration, with a forced reconfig. */
record ForcedReconfig(Mongosh mongosh) implements Failover {
    private record Question(String member) {}

    private record Force(String candidate, List<String> rivals, List<String> remove) {}

    private record Readmission(String primary, String entry, boolean follows) {}

    /**
     * One member's own view of the replica set.
     *
     * @param entries the members of its configuration as JSON, by host
     */
    record Standing(
            State state, String host, @Nullable Optime last, List<ConfigMember> seats, Map<String, String> entries) {
        Optional<ConfigMember> self() {
            return seats.stream().filter(seat -> seat.host().equals(host)).findFirst();
        }

        long votes(Predicate<ConfigMember> test) {
            return seats.stream().filter(ConfigMember::voting).filter(test).count();
        }

        long majority() {
            return votes(seat -> true) / 2 + 1;
        }

        long reachableVotes() {
            return votes(seat -> seat.state() != State.DOWN);
        }
    }

    /** Asks each member from inside its own pod. Asked from another pod, a primary beyond a network partition would look dead. */
    @Override
    public Survivors survivors(ComponentState state, Component seen) {
        Map<String, Standing> answers = new TreeMap<>();
        List<String> noServer = new CopyOnWriteArrayList<>();
        Probes.onEach(state.running(mongosh.container()), pod -> {
                    try {
                        return Optional.of(Map.entry(Pods.name(pod), ask(state, pod)));
                    } catch (Mongosh.NotSent notSent) {
                        if (notSent.why == Mongosh.NotSent.Cause.NO_SERVER) {
                            noServer.add(Pods.name(pod));
                        }
                        return Optional.empty();
                    }
                })
                .forEach(answer -> answers.put(answer.getKey(), answer.getValue()));
        return survivors(answers, noServer.stream().sorted().toList(), seen.memberNames());
    }

    static Survivors survivors(Map<String, Standing> answers, List<String> noServer, List<String> pods) {
        Map<String, Standing> serving =
                Maps.filterValues(answers, each -> each != null && each.state().serves());
        Comparator<Standing> best = Comparator.comparing(Standing::last, Comparator.nullsFirst(Optime.BY_TERM))
                .thenComparingDouble(
                        each -> each.self().map(ConfigMember::priority).orElse(0.0));
        List<Map.Entry<String, Standing>> ranked = serving.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(best.reversed()))
                .toList();
        if (ranked.isEmpty() || ranked.get(0).getValue().last() == null) {
            return new Survivors(List.of(), noServer, "no member with data is a SECONDARY", null, null, List.of());
        }
        Standing first = ranked.get(0).getValue();
        List<ConfigMember> outside = first.seats().stream()
                .filter(seat -> pods.stream().noneMatch(seat::namedFor)
                        && answers.values().stream()
                                .noneMatch(each -> each.host().equals(seat.host())))
                .toList();
        return new Survivors(
                ranked.stream()
                        .map(each -> survivor(each.getKey(), each.getValue(), serving))
                        .toList(),
                noServer,
                first.reachableVotes() + " of " + first.votes(seat -> true)
                        + " votes can be reached, and an election needs " + first.majority(),
                obstacle(serving, outside).orElse(null),
                outside.stream()
                        .filter(seat -> !seat.arbiter())
                        .findFirst()
                        .map(seat -> seat.host() + " is not one of these pods, and was not asked")
                        .orElse(null),
                outside.stream()
                        .filter(seat -> seat.state() == State.DOWN && seat.voting())
                        .map(seat -> seat.host()
                                + " is down, and is removed from the replica set; add it back yourself with rs.add()")
                        .toList());
    }

    private static Survivor survivor(String pod, Standing own, Map<String, Standing> all) {
        Optime last = own.last();
        if (last == null) {
            return new Survivor(pod, "no data", null, "is an arbiter", Map.of(), List.of());
        }
        Map<String, String> lacks = new TreeMap<>();
        List<String> cannotReach = new ArrayList<>();
        all.forEach((name, other) -> {
            if (other.last() != null && Optime.BY_TERM.compare(other.last(), last) > 0) {
                lacks.put(name, "the oplog up to " + other.last());
            }
            if (own.seats().stream()
                    .noneMatch(seat -> seat.host().equals(other.host()) && seat.state() != State.DOWN)) {
                cannotReach.add(name);
            }
        });
        String position = "optime " + last + ", written at " + last.time();
        return new Survivor(
                pod,
                position,
                null,
                own.self().flatMap(ConfigMember::whyNotElectable).orElse(null),
                lacks,
                cannotReach);
    }

    private static Optional<String> obstacle(Map<String, Standing> serving, List<ConfigMember> outside) {
        for (Map.Entry<String, Standing> each : serving.entrySet()) {
            Standing own = each.getValue();
            Optional<ConfigMember> primary = own.seats().stream()
                    .filter(seat -> seat.state() == State.PRIMARY)
                    .findFirst();
            if (primary.isPresent()) {
                return Optional.of(
                        each.getKey() + " reports that " + primary.get().host() + " is primary");
            } else if (own.self().filter(ConfigMember::electable).isPresent()
                    && own.reachableVotes() >= own.majority()) {
                return Optional.of(
                        each.getKey()
                                + " reaches a majority, so the replica set can elect a primary by itself; try again in a minute");
            }
        }
        return outside.stream()
                .filter(ConfigMember::electable)
                .findFirst()
                .map(seat -> "its member " + seat.host() + " is not one of these pods, so dbops cannot fence it");
    }

    @Override
    public Optional<String> membership(ComponentState state, Pod candidate, String member) {
        Standing view = ask(state, candidate);
        return view.seats().stream()
                .filter(seat -> isOf(seat, member, state))
                .findFirst()
                .map(seat -> view.entries().get(seat.host()));
    }

    @Override
    public Optional<Pending> promote(ComponentState state, Pod candidate, List<String> followers) {
        Standing view = ask(state, candidate);
        if (view.state() == State.PRIMARY) {
            return Optional.empty();
        }
        List<String> fenced = state.expected().stream()
                .filter(pod -> !pod.equals(Pods.name(candidate)) && !followers.contains(pod))
                .toList();
        List<String> remove = view.seats().stream()
                .filter(seat -> fenced.stream().anyMatch(pod -> isOf(seat, pod, state))
                        || (seat.state() == State.DOWN
                                && seat.voting()
                                && followers.stream().noneMatch(pod -> isOf(seat, pod, state))))
                .map(ConfigMember::host)
                .toList();
        List<String> rivals = followers.stream()
                .flatMap(name -> state.pod(name).stream())
                .map(Mongosh::address)
                .toList();
        mongosh.askIn(
                state,
                candidate,
                Mongosh.Job.FORCE_RECONFIG,
                new Force(Mongosh.address(candidate), rivals, remove),
                JsonNode.class);
        return Pending.of(Pods.name(candidate) + " has not been elected yet");
    }

    @Override
    public void readmit(ComponentState state, Pod primary, String membership, boolean follows) {
        mongosh.askIn(
                state,
                primary,
                Mongosh.Job.READMIT,
                new Readmission(Mongosh.address(primary), membership, follows),
                JsonNode.class);
    }

    /** A member that has diverged is a SECONDARY too, until it finds out. One that has an entry of the primary's term has not. */
    @Override
    public Optional<Pending> follow(ComponentState state, Pod primary, Member member) {
        if (!member.replicating()) {
            return Pending.of(member.condition());
        }
        Optime own = ask(state, state.pod(member.name()).orElseThrow()).last();
        return own == null
                        || own.term()
                                == requireNonNull(ask(state, primary).last()).term()
                ? Optional.empty()
                : Pending.of(member.name() + " has no write of the new primary yet");
    }

    /** mongod aborts rather than roll back a write that a majority had acknowledged. */
    @Override
    public FreshCopy freshCopy() {
        return FreshCopy.IF_IT_CRASHES;
    }

    private static boolean isOf(ConfigMember seat, String pod, ComponentState state) {
        return seat.namedFor(pod)
                || state.pod(pod)
                        .filter(found -> Pods.hasAddress(found, seat.host().replaceFirst(":\\d+$", "")))
                        .isPresent();
    }

    private Standing ask(ComponentState state, Pod pod) {
        return mongosh.askIn(state, pod, Mongosh.Job.STANDING, new Question(Mongosh.address(pod)), Standing.class);
    }
}
