package dev.dbops.hazard;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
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

/** Collects the hazards of a plan by going through its effects on each component, in order. */
public final class Hazards {
    private final Component component;

    /** The workload's kind and name. Messages use this because charts give components confusing names, such as "node" or "master". */
    private final String title;

    private final Survey survey;

    private final Set<Hazard> found = new LinkedHashSet<>();
    private final Map<String, String> changed = new TreeMap<>();
    private final Set<String> restarted = new HashSet<>();
    private boolean switchedOver;
    private boolean stops;

    private Hazards(Component component) {
        this.component = component;
        this.title = component.title();

        this.survey = requireNonNullElse(component.survey(), Survey.STATELESS);
    }

    public static List<Hazard> of(List<Disturbance> disturbances, Cluster cluster) {
        Map<String, Hazards> byComponent = new LinkedHashMap<>();
        for (Disturbance disturbance : disturbances) {
            byComponent
                    .computeIfAbsent(disturbance.component(), name -> new Hazards(cluster.component(name)))
                    .check(disturbance);
        }
        byComponent.values().forEach(each -> each.checkUpstream(byComponent));
        return byComponent.values().stream()
                .flatMap(each -> each.found.stream())
                .toList();
    }

    /** Refuses the operation if any blocking hazard has not been accepted. The message lists the first hazard of each code. */
    public static void requireAccepted(List<Hazard> hazards) {
        Map<String, String> byCode = new LinkedHashMap<>();
        hazards.stream().filter(Hazard::refuses).forEach(hazard -> byCode.putIfAbsent(hazard.code(), hazard.explain()));
        if (!byCode.isEmpty()) {
            throw new Refusal(String.join(". Also ", byCode.values()));
        }
    }

    private void check(Disturbance disturbance) {
        if (disturbance instanceof Disturbance.SpecChange change) {
            specChange(change);
        } else if (disturbance instanceof Disturbance.FileEdit edit) {
            found.add(NextDeploy.afterEditing(edit));
        } else if (disturbance instanceof Disturbance.Harm harm) {
            found.add(harm.hazard());
        } else if (disturbance instanceof Disturbance.Switchover) {
            switchedOver = true;
            List<String> notRestarted = component.namesWhere(member -> !restarted.contains(member.name()));
            found.addAll(survey.hazards(Survey.Event.PROMOTION, notRestarted));
            addHazards(HazardCode.BLOCKS_WRITES, HazardCode.NOT_REPLICATED, HazardCode.SLOW_PROMOTION);
            addHazards(HazardCode.PRIMARY_RETURNS, HazardCode.UNCHECKED);
        } else if (disturbance instanceof Disturbance.Replacement replacement) {
            found.addAll(survey.hazards(Survey.Event.EVICTION, replacement.members()));
            replacement(replacement.members());
        } else if (disturbance instanceof Disturbance.ControllerRollout) {
            controllerRollout();
        } else if (disturbance instanceof Disturbance.RestartInPlace restart) {
            outage("the database requires " + restart.member() + ", the primary, to restart first, with no switchover");
        } else if (disturbance instanceof Disturbance.Removal removal) {
            removal(removal.members(), removal.remaining());
        } else if (disturbance instanceof Disturbance.Discard discard) {
            DataSafety.ofDiscarding(component, discard.member()).ifPresent(found::add);
            found.addAll(survey.hazards(Survey.Event.DISCARD, List.of(discard.member())));
            startAgain(List.of(discard.member()));
            if (component.member(discard.member()).filter(Member::replicating).isPresent()) {
                replacement(List.of(discard.member()));
            }
        } else if (disturbance instanceof Disturbance.Shutdown) {
            shutdown();
        } else if (disturbance instanceof Disturbance.Startup) {
            addHazards(HazardCode.DATA_LOSS);
        } else {
            throw new IllegalArgumentException("no hazard rule for " + disturbance);
        }
    }

    /** Replaces any earlier warning about the next deploy, because scaling changes spec.replicas several times and only the last value matters. */
    private void specChange(Disturbance.SpecChange change) {
        nextDeploy().ifPresent(found::remove);
        changed.putAll(change.fields());
        nextDeploy().ifPresent(found::add);
        if (REFUSES_HARM.applies() && !stops) {
            addHazards(HazardCode.UNCHECKED); // refuse now, rather than fail the final health check after the change
        }
    }

    private Optional<Hazard> nextDeploy() {
        return NextDeploy.duringOperation(component, changed, stops)
                .filter(hazard -> REFUSES_HARM.applies())
                .or(() -> NextDeploy.afterChanging(component, changed, stops));
    }

    private void shutdown() {
        stops = true;
        DataSafety.ofStopping(component).ifPresent(found::add);
        startAgain(component.memberNames());
        if (REFUSES_HARM.applies()) {
            addHazards(HazardCode.ROLE_BLIND, HazardCode.UNCHECKED);
        }
        outage(title + " is down until it is started");
    }

    /** A primary in another workload may need these replicas to commit, unless it stops too. */
    private void checkUpstream(Map<String, Hazards> all) {
        Database.Source source = component.database().source();
        Survey.WriteQuorum quorum = survey.writeQuorum();
        if (stops && source != null && quorum != null) {
            Hazards primary = all.get(source.component());
            if (primary == null || !primary.stops) {
                found.add(HazardCode.BLOCKS_WRITES.of(
                        "the primary takes no writes while " + title + " is stopped, because of " + quorum.setting(),
                        "change that setting first, or stop the whole cluster"));
            }
        }
    }

    private void replacement(List<String> going) {
        int size = component.members().size();
        startAgain(going);
        if (component.has(Workload.Trait.EXCLUSIVE_VOLUME)) {
            found.add(HazardCode.DATA_LOSS.of(
                    title
                            + " starts a new pod as soon as the old one is evicted, so two servers could share its volume",
                    "use dbops restart, which stops the old pod first"));
        }
        if (!primaryStays(going)) {
            DataSafety.ofReplacing(component, going).ifPresent(found::add);
        }
        if (!component.anyMember(member -> going.contains(member.name()) && member.health() != Health.DOWN)) {
            return;
        }
        addHazards(HazardCode.ROLE_BLIND, HazardCode.BLOCKS_WRITES, HazardCode.UNCHECKED, HazardCode.BUDGET_BYPASSED);
        Survey.WriteQuorum quorum = survey.writeQuorum();
        if (size == 1 && quorum != null && component.database().source() != null) {
            outage("the primary takes no writes while " + title + " restarts, because of " + quorum.setting());
        } else if (size == 1) {
            outage(title + " has only one member");
        } else if (going.size() < size && component.includesFixedPrimary(going)) {
            outage(component.primaryOr("")
                    + ", the primary, restarts, and no replica takes over, because the deployment fixes the roles");
        } else if (going.size() == size) {
            outage("all members of " + title + " restart together");
        } else if (quorum != null && size - going.size() < quorum.members()) {
            outage(title + " takes no writes while a member restarts, because of " + quorum.setting());
        }
    }

    private void startAgain(List<String> members) {
        restarted.addAll(members);
        found.addAll(survey.hazards(Survey.Event.NEXT_START, members));
    }

    private void controllerRollout() {
        if (component.has(Workload.Trait.PAUSED)) {
            found.add(HazardCode.NOT_READY.blocking(
                    title + " is paused, so it would replace no pod", "run kubectl rollout resume first"));
        }
        found.addAll(survey.hazards(Survey.Event.EVICTION, component.memberNames()));
        startAgain(component.memberNames());
        if (!DataSafety.primaryStays(component, component.memberNames())) {
            DataSafety.ofReplacing(component, component.memberNames()).ifPresent(found::add);
        }
        addHazards(HazardCode.ROLE_BLIND, HazardCode.BLOCKS_WRITES, HazardCode.NOT_REPLICATED, HazardCode.UNCHECKED);
        if (component.has(Workload.Trait.RECREATES)) {
            outage(title + " replaces all its pods at once");
        } else if (component.members().size() == 1 && component.isReplaced(Workload.ReplacedBy.BY_OPERATOR)) {
            outage(title + " has only one member, which its operator may restart");
        }
    }

    private void removal(List<String> going, int remaining) {
        found.addAll(survey.hazards(Survey.Event.REMOVAL, going));
        if (!primaryStays(going)) {
            DataSafety.ofRemoving(component, going).ifPresent(found::add);
        }
        addHazards(HazardCode.ROLE_BLIND, HazardCode.BLOCKS_WRITES, HazardCode.UNCHECKED);
        if (remaining == 0 && component.hasFixedRoles()) {
            outage(title + " is down until it is scaled out again");
        }
        Survey.WriteQuorum quorum = survey.writeQuorum();
        if (quorum != null && !quorum.followsSize() && remaining < quorum.members()) {
            found.add(HazardCode.BLOCKS_WRITES.of(
                    title + " takes no writes with fewer than " + quorum.members() + " members, because of "
                            + quorum.setting(),
                    "change that setting first, so that the remaining members can accept writes"));
        }
    }

    /** Returns whether a primary stays up while these members restart. After a planned switchover, that is true unless all members restart together. */
    private boolean primaryStays(List<String> going) {
        return switchedOver ? !going.containsAll(component.memberNames()) : DataSafety.primaryStays(component, going);
    }

    private void addHazards(HazardCode... kinds) {
        Stream.of(kinds).map(survey::hazards).forEach(found::addAll);
    }

    private void outage(String what) {
        found.add(ofOutage(what));
    }

    public static Hazard ofOutage(String what) {
        return HazardCode.OUTAGE.of(
                "outage: " + what,
                "use --at or --window to schedule the operation for a time when an outage is acceptable");
    }
}
