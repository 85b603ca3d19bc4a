package dev.dbops.hazard;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Goes through a plan's disturbances of one component in order, and collects the hazards that they meet. */
public final class Hazards {
    private final Component component;
    private final Survey survey;

    private final Set<Hazard> met = new LinkedHashSet<>();
    private final Map<String, String> changed = new TreeMap<>();
    private final Set<String> restarted = new HashSet<>();
    private boolean switchedOver;
    private boolean stops;

    private Hazards(Component component) {
        this.component = component;

        this.survey = requireNonNullElse(component.survey(), Survey.STATELESS);
    }

    public static List<Hazard> of(List<Disturbance> disturbances, Cluster cluster) {
        Map<String, Hazards> judges = new LinkedHashMap<>();
        for (Disturbance disturbance : disturbances) {
            judges.computeIfAbsent(disturbance.component(), name -> new Hazards(cluster.component(name)))
                    .judge(disturbance);
        }
        return judges.values().stream().flatMap(judge -> judge.met.stream()).toList();
    }

    /** Refuses with the first hazard of each code that has not been accepted. */
    public static void requireAccepted(List<Hazard> hazards) {
        Map<String, String> byCode = new LinkedHashMap<>();
        hazards.stream().filter(Hazard::refuses).forEach(hazard -> byCode.putIfAbsent(hazard.code(), hazard.explain()));
        if (!byCode.isEmpty()) {
            throw new Refusal(String.join(". Also ", byCode.values()));
        }
    }

    private void judge(Disturbance disturbance) {
        if (disturbance instanceof Disturbance.SpecChange change) {
            specChange(change);
        } else if (disturbance instanceof Disturbance.FileEdit edit) {
            met.add(NextDeploy.afterEditing(edit));
        } else if (disturbance instanceof Disturbance.Harm harm) {
            met.add(harm.hazard());
        } else if (disturbance instanceof Disturbance.Switchover) {
            switchedOver = true;
            met.addAll(survey.hazards(
                    Survey.Event.PROMOTION,
                    component.memberNames().stream()
                            .filter(name -> !restarted.contains(name))
                            .toList()));
            meet(
                    HazardCode.BLOCKS_WRITES,
                    HazardCode.NOT_REPLICATED,
                    HazardCode.SLOW_PROMOTION,
                    HazardCode.PRIMARY_RETURNS,
                    HazardCode.UNCHECKED);
        } else if (disturbance instanceof Disturbance.Replacement replacement) {
            met.addAll(survey.hazards(Survey.Event.EVICTION, replacement.members()));
            replacement(replacement.members());
        } else if (disturbance instanceof Disturbance.ControllerRollout) {
            controllerRollout();
        } else if (disturbance instanceof Disturbance.RestartInPlace restart) {
            outage("the database requires " + restart.member() + ", the primary, to restart first, with no switchover");
        } else if (disturbance instanceof Disturbance.Removal removal) {
            removal(removal.members(), removal.remaining());
        } else if (disturbance instanceof Disturbance.Discard discard) {
            DataSafety.ofDiscarding(component, discard.member()).ifPresent(met::add);
            met.addAll(survey.hazards(Survey.Event.DISCARD, List.of(discard.member())));
            startAgain(List.of(discard.member()));
            component
                    .member(discard.member())
                    .filter(Member::replicating)
                    .ifPresent(serving -> replacement(List.of(serving.name())));
        } else if (disturbance instanceof Disturbance.Shutdown) {
            shutdown();
        } else if (disturbance instanceof Disturbance.Startup) {
            meet(HazardCode.DATA_LOSS);
        } else {
            throw new IllegalArgumentException("no rule judges " + disturbance);
        }
    }

    /** A scale writes the count once for each member, and only the last value is to be carried into the source. */
    private void specChange(Disturbance.SpecChange change) {
        nextDeploy().ifPresent(met::remove);
        changed.putAll(change.fields());
        nextDeploy().ifPresent(met::add);
        if (REFUSES_HARM.applies() && !stops) {
            meet(HazardCode.UNCHECKED); // or the last look would fail for it, with the change made
        }
    }

    private Optional<Hazard> nextDeploy() {
        return NextDeploy.duringOperation(component, changed, stops)
                .filter(hazard -> REFUSES_HARM.applies())
                .or(() -> NextDeploy.afterChanging(component, changed, stops));
    }

    private void shutdown() {
        stops = true;
        DataSafety.ofStopping(component).ifPresent(met::add);
        startAgain(component.memberNames());
        if (REFUSES_HARM.applies()) {
            meet(HazardCode.ROLE_BLIND, HazardCode.UNCHECKED);
        }
        outage(title() + " is down until it is started");
    }

    private void replacement(List<String> going) {
        int size = component.members().size();
        startAgain(going);
        if (component.workload().has(Workload.Trait.EXCLUSIVE_VOLUME)) {
            met.add(HazardCode.DATA_LOSS.of(
                    title()
                            + " starts a new pod as soon as the old one is evicted, so two servers could share its volume",
                    "use dbops restart, which ends the old pod first"));
        }
        if (!primaryStays(going)) {
            DataSafety.ofReplacing(component, going).ifPresent(met::add);
        }
        if (going.stream()
                .flatMap(name -> component.member(name).stream())
                .allMatch(member -> member.health() == Health.DOWN)) {
            return;
        }
        meet(HazardCode.ROLE_BLIND, HazardCode.BLOCKS_WRITES, HazardCode.UNCHECKED, HazardCode.BUDGET_BYPASSED);
        Survey.WriteQuorum quorum = survey.writeQuorum();
        if (size == 1) {
            outage(title() + " has a lone member");
        } else if (going.size() == size) {
            outage("all members of " + title() + " restart together");
        } else if (quorum != null && size - going.size() < quorum.members()) {
            outage(title() + " takes no writes while a member restarts, because of " + quorum.setting());
        }
    }

    private void startAgain(List<String> members) {
        restarted.addAll(members);
        met.addAll(survey.hazards(Survey.Event.NEXT_START, members));
    }

    private void controllerRollout() {
        met.addAll(survey.hazards(Survey.Event.EVICTION, component.memberNames()));
        startAgain(component.memberNames());
        DataSafety.ofReplacing(component, component.memberNames()).ifPresent(met::add);
        meet(HazardCode.ROLE_BLIND, HazardCode.BLOCKS_WRITES, HazardCode.NOT_REPLICATED, HazardCode.UNCHECKED);
        if (component.workload().has(Workload.Trait.RECREATES)) {
            outage(title() + " replaces all its pods at once");
        } else if (component.members().size() == 1
                && component.workload().rollout() == Workload.ReplacedBy.BY_OPERATOR) {
            outage(title() + " has a lone member, which its operator may restart");
        }
    }

    private void removal(List<String> going, int remaining) {
        met.addAll(survey.hazards(Survey.Event.REMOVAL, going));
        if (!primaryStays(going)) {
            DataSafety.ofRemoving(component, going).ifPresent(met::add);
        }
        meet(HazardCode.ROLE_BLIND, HazardCode.BLOCKS_WRITES, HazardCode.UNCHECKED);
        Survey.WriteQuorum quorum = survey.writeQuorum();
        if (quorum != null && !quorum.followsSize() && remaining < quorum.members()) {
            met.add(HazardCode.BLOCKS_WRITES.of(
                    title() + " takes no writes with fewer than " + quorum.members() + " members, because of "
                            + quorum.setting(),
                    "change that setting first"));
        }
    }

    /** After a switchover, a step that finds the primary in its way moves it again. */
    private boolean primaryStays(List<String> going) {
        return switchedOver ? !going.containsAll(component.memberNames()) : DataSafety.primaryStays(component, going);
    }

    private void meet(HazardCode... kinds) {
        Stream.of(kinds).map(survey::hazards).forEach(met::addAll);
    }

    /** Charts call their components "node" or "master", which in a warning would read as something else. */
    private String title() {
        return component.workload().title();
    }

    private void outage(String what) {
        met.add(HazardCode.OUTAGE.of("outage: " + what, "choose a time when clients can wait, with --at or --window"));
    }
}
