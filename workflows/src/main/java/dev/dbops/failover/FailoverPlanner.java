package dev.dbops.failover;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Plans a failover. Every member that may have a write which the candidate lacks is fenced, so it can neither take more writes nor have its data
 * overwritten. Nothing is provably lost only if no such member exists.
 */
public final class FailoverPlanner {
    private FailoverPlanner() {}

    /** Plans the failover. {@code queue} lists the cluster's operations, starting with the running one. */
    static Plan plan(Outage found, @Nullable String named, List<String> queue) {
        Component component = found.component();
        String name = component.name();
        Promotion promotion = decide(found, named);
        Step promote = new FailoverSteps.Promote(name, promotion, hazards(found, promotion));
        return Plan.of(new FailoverSteps.TakeOverQueue(name))
                .then(
                        promotion.fenced().isEmpty()
                                ? Plan.EMPTY
                                : Plan.of(new FailoverSteps.FenceMembers(name, promotion)))
                .then(promote)
                .then(new FailoverSteps.AwaitFollowers(name, promotion))
                .note(found.survivors().quorum(), "quorum")
                .note(found.survivors().members().stream()
                        .map(each -> Label.of(position(each), "position", each.name()))
                        .toList())
                .note(queue.stream()
                        .limit(1)
                        .map(id -> Label.of(
                                id + " is running, and will be terminated unless it is a failover too",
                                "terminates",
                                id))
                        .toList())
                .noteEach(found.survivors().notes(), "side-effect")
                .note(fenceNotes(component, promotion))
                .pointOfNoReturn(promote, name, "From then on the old primary can only come back as a replica");
    }

    /** Chooses the candidate and the members to fence, or refuses. */
    public static Promotion decide(Outage found, @Nullable String named) {
        Component component = found.component();
        if (found.survivors().obstacle() != null) {
            throw refusal(found, found.survivors().obstacle());
        }
        Survivor candidate = candidate(found, named);
        List<String> silent = found.silent();
        Predicate<Member> diverges =
                member -> silent.contains(member.name()) || candidate.lacks().containsKey(member.name());
        List<String> fenced = component.namesWhere(
                diverges.or(member -> candidate.cannotReach().contains(member.name())));
        fenced.forEach(member -> requireFenceable(found, member));
        List<String> followers = component.namesWhere(
                member -> !fenced.contains(member.name()) && !member.name().equals(candidate.name()));
        List<String> alternatives = found.survivors().members().stream()
                .filter(each -> named == null
                        && followers.contains(each.name())
                        && !each.lacks().containsKey(candidate.name()))
                .map(Survivor::name)
                .toList();
        return new Promotion(
                component.member(candidate.name()).orElseThrow().pod(),
                followers,
                fenced,
                component.namesWhere(diverges),
                alternatives);
    }

    /** Refuses unless the decision is still safe: the candidate is the same pod, and no member beyond those planned needs fencing. */
    public static void requireUnchanged(Outage now, Promotion planned) {
        Promotion fresh = decide(now, planned.candidate().name());
        List<String> more = fresh.fenced().stream()
                .filter(member -> !planned.fenced().contains(member))
                .toList();
        if (!fresh.candidate().equals(planned.candidate())) {
            throw refusal(
                    now,
                    planned.candidate().name() + " has been replaced since the plan was made; run the failover again");
        } else if (!more.isEmpty()
                || !planned.diverged()
                        .containsAll(fresh.diverged().stream()
                                .filter(member -> !now.fenced().contains(member))
                                .toList())) {
            throw refusal(
                    now,
                    "the survivors have changed since the plan was made (" + positions(now)
                            + "); run the failover again");
        }
    }

    private static Survivor candidate(Outage found, @Nullable String named) {
        List<Survivor> eligible = found.survivors().members().stream()
                .filter(each -> each.ineligible() == null)
                .toList();
        Optional<Survivor> chosen = eligible.stream()
                .filter(each -> named == null || each.name().equals(named))
                .findFirst();
        if (chosen.isPresent()) {
            return chosen.get();
        } else if (named == null || eligible.isEmpty()) {
            List<String> why = found.component().memberNames().stream()
                    .map(member -> whyNoCandidate(found, member))
                    .toList();
            throw refusal(found, "no member can be promoted: " + String.join("; ", why));
        }
        throw refusal(
                found,
                whyNoCandidate(found, named) + "; valid candidates: "
                        + Names.list(eligible.stream().map(Survivor::name).toList()));
    }

    private static String whyNoCandidate(Outage found, String name) {
        return found.survivors()
                .member(name)
                .map(survivor -> name + " " + survivor.ineligible())
                .or(() -> found.component().member(name).map(Member::condition))
                .orElse("there is no member " + name);
    }

    private static void requireFenceable(Outage found, String name) {
        Member member = found.component().member(name).orElseThrow();
        if (found.unfenceable().containsKey(name)) {
            throw refusal(
                    found,
                    "dbops cannot make certain that " + name + " takes no writes: "
                            + found.unfenceable().get(name));
        } else if (found.mayBeBusy(member)) {
            throw refusal(
                    found,
                    member.condition()
                            + ". Its container is running, so it may be a primary that is  only busy;"
                            + " if it will not recover, run 'kubectl annotate pod " + name
                            + " dbops.dev/hung=true' and try again");
        }
    }

    private static List<Hazard> hazards(Outage found, Promotion promotion) {
        List<Hazard> hazards = new ArrayList<>();
        Survey survey = requireNonNullElse(found.component().survey(), Survey.STATELESS);
        List<String> losses = losses(
                found, found.survivors().member(promotion.candidate().name()).orElseThrow());
        if (!losses.isEmpty()) {
            List<String> unsaved = promotion.diverged().stream()
                    .filter(member -> survey.unsaved().containsKey(member)
                            && !found.fenced().contains(member))
                    .filter(member ->
                            !Survey.HUNG_WITH_WRITES.equals(survey.unsaved().get(member)))
                    .map(member -> ". Fencing may not keep the data of " + member + ", which "
                            + survey.unsaved().get(member))
                    .toList();
            hazards.add(HazardCode.DATA_LOSS.of(
                    "promoting " + promotion.candidate().name() + " gives up " + String.join(", and ", losses) + " ("
                            + positions(found) + ")" + String.join("", unsaved),
                    "bring the lost members back if you can"));
        }
        Survey.WriteQuorum quorum = survey.writeQuorum();
        if (quorum != null && !quorum.followsSize() && promotion.followers().size() + 1 < quorum.members()) {
            hazards.add(HazardCode.BLOCKS_WRITES.of(
                    promotion.candidate().name() + " would take no writes with fewer than " + quorum.members()
                            + " members, because of " + quorum.setting(),
                    "change that setting first"));
        }
        return hazards;
    }

    /** Returns the writes that promoting the candidate would give up. An empty list is proof that there are none. */
    private static List<String> losses(Outage found, Survivor candidate) {
        List<String> losses = new ArrayList<>();
        if (candidate.lag() != null && candidate.lag().amount() > 0) {
            losses.add("at least " + candidate.lag() + " that the primary had written");
        }
        new TreeMap<>(candidate.lacks()).forEach((other, what) -> losses.add(what + " that " + other + " has"));
        if (!found.silent().isEmpty()) {
            losses.add("any writes that reached only " + Names.list(found.silent()) + ", which cannot be asked");
        } else if (found.survivors().unproven() != null) {
            losses.add("any writes that no survivor has, since "
                    + found.survivors().unproven());
        }
        return losses;
    }

    private static List<Label> fenceNotes(Component component, Promotion promotion) {
        if (promotion.fenced().isEmpty()) {
            return List.of();
        }
        String order = component.has(Workload.Trait.STOPS_IN_ORDER)
                ? ". Until then, " + component.title() + " recreates no pod with a higher ordinal"
                : "";
        return List.of(Label.of(
                "a fenced pod stays stopped, with its volume untouched, until you run dbops failover --rejoin" + order,
                "stays-fenced"));
    }

    private static String positions(Outage found) {
        return found.survivors().members().stream()
                .map(FailoverPlanner::position)
                .collect(joining("; "));
    }

    private static String position(Survivor survivor) {
        return survivor.name() + " has " + survivor.position()
                + (survivor.ineligible() == null ? "" : ", and " + survivor.ineligible());
    }

    private static Refusal refusal(Outage found, String why) {
        return new Refusal("cannot fail " + found.component().name() + " over: " + why);
    }
}
