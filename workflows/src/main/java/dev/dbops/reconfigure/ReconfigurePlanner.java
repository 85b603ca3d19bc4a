package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.reconfigure.Assessment.Change;
import dev.dbops.reconfigure.SettingsActivities.Requested;
import dev.dbops.reconfigure.SettingsSteps.AwaitOperator;
import dev.dbops.reconfigure.SettingsSteps.HoldOperator;
import dev.dbops.reconfigure.SettingsSteps.RestartAndConfirm;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.Replacements.ReleaseRollout;
import dev.dbops.steps.RollingOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans a reconfigure: store the settings, apply them to the members that lack them, then verify every member. */
final class ReconfigurePlanner {
    /** Limits the settings diff, which is part of the status that every step writes to the Temporal history. */
    private static final int MAX_DIFF_LINES = 25;

    private ReconfigurePlanner() {}

    static List<Component> components(ReconfigureRequest request, Cluster cluster) {
        return request.files().stream()
                .flatMap(file -> components(request, cluster, file).stream())
                .distinct()
                .toList();
    }

    private static List<Component> components(ReconfigureRequest request, Cluster cluster, FileChange file) {
        return file.component() != null
                ? List.of(cluster.component(file.component()))
                : cluster.selectOrOnlyDatabase(request.target().components(), Component::hasRoles);
    }

    static Requested requested(ReconfigureRequest request, Cluster cluster, Component component) {
        if (component.replicas() == 0) {
            throw new Refusal(component.name()
                    + " has no members, so the settings could not be verified; start or scale it first");
        }
        List<FileChange> files = request.files().stream()
                .filter(file -> components(request, cluster, file).contains(component))
                .toList();
        return new Requested(files, request.restore());
    }

    static Plan plan(Component component, Requested requested, Assessment assessment, @Nullable Policy asked) {
        String name = component.name();
        if (asked != null && assessment.operated()) {
            throw new Refusal(
                    "the operator of " + name + " chooses between reload and restart itself; leave out --policy");
        }
        Plan hold = Plan.EMPTY;
        Plan apply = Plan.EMPTY.note("already in effect: nothing is reloaded or restarted", "in-effect", name);
        Policy policy = Policy.AUTO;
        if (!assessment.outstanding().isEmpty()) {
            PolicyChoice choice = PolicyChoice.of(assessment, asked).on(component.workload());
            requireOneRestartOrder(requested, assessment);
            policy = choice.policy();
            String why = assessment.operated() ? "the operator chooses between reload and restart" : choice.toString();
            apply = apply(component, assessment, policy).note(why, "policy", name, policy);
            String version = component.workload().template().serviceVersion();
            if (version != null && assessment.operated() && SAFE_BY_DEFAULT.applies() && !controllerRolls(component)) {
                hold = Plan.of(new HoldOperator(name, new TemplateValue.ServiceVersion(version)));
                apply = apply.then(new ReleaseRollout(name))
                        .note(Replacements.unappliedRevision(component))
                        .note(
                                "if the operator chooses a restart, dbops replaces the members one at a time, the primary last, after a switchover",
                                "held-restart",
                                name);
            }
        }
        List<String> warnings = new ArrayList<>(assessment.warnings());
        if (requested.files().stream().anyMatch(FileChange::hasReadableText)) {
            warnings.add("the request has text that is not sealed (encrypted), so it can be read in Temporal's history;"
                    + " the dbops command line seals such text");
        }
        return hold.then(new StoreSettings(component, requested, assessment, policy))
                .note(diff(assessment.changes()))
                .then(apply)
                .then(new SettingsSteps.Confirm(name, assessment.readsBack()))
                .then(resumeOperator(component, assessment))
                .noteEach(warnings, "settings-note", name);
    }

    private static Plan apply(Component component, Assessment assessment, Policy policy) {
        String name = component.name();
        if (assessment.operated()) {
            return Plan.of(new AwaitOperator(name, SettingsVersion.NEW), new AwaitHealthy(name, true));
        }
        return switch (policy) {
            case AUTO ->
                Plan.of(new SettingsSteps.Deliver(name, SettingsVersion.NEW)).then(recover(component));
            case RELOAD ->
                reload(component, SettingsVersion.NEW, assessment.pending()).then(recover(component));
            case ROLLING ->
                rollingRestart(component, SettingsVersion.NEW, assessment, assessment.pending())
                        .then(new AwaitHealthy(name, controllerRolls(component)))
                        .then(restoreStrategy(component));
            case PARALLEL -> parallelRestart(component).then(new AwaitHealthy(name, false));
        };
    }

    /** The settings may be what a database without a primary was waiting for. Some, such as a MySQL group, then need dbops to bootstrap them. */
    private static Plan recover(Component component) {
        return component.hasRoles()
                        && !component.hasFixedRoles()
                        && component.primary().isEmpty()
                        && REFUSES_HARM.applies()
                ? Plan.of(new AwaitHealthy(component.name(), false))
                : Plan.EMPTY;
    }

    /** Returns whether a controller or an operator, rather than dbops, replaces the pods in a rollout. */
    static boolean controllerRolls(Component component) {
        return !component.isReplaced(Workload.ReplacedBy.BY_DBOPS);
    }

    /** Plans reloads of the running replicas, then the replicas that are down, then the primary, so that a bad value reaches a replica first. */
    static Plan reload(Component component, SettingsVersion version, List<String> members) {
        List<Member> ordered = component.members().stream()
                .filter(member -> members.contains(member.name()))
                .sorted(Comparator.comparing(Member::leads).thenComparing(member -> member.health() == Health.DOWN))
                .toList();
        return Plan.forEach(
                ordered, member -> Plan.of(new SettingsSteps.Reload(component.name(), version, member.name())));
    }

    static Plan rollingRestart(
            Component component, SettingsVersion version, Assessment assessment, List<String> members) {
        String name = component.name();
        if (controllerRolls(component)) {
            component.workload().requireWritable();
            return Plan.of(new SettingsSteps.StartRollout(name)).note(Replacements.controllerOrder(component));
        }
        Plan plan = Plan.EMPTY;
        List<String> remaining = new ArrayList<>(members);
        String primary = component.primaryOr("");
        if (remaining.contains(primary) && assessment.primaryFirst().isPresent()) {
            Plan restart = component.hasFixedRoles()
                    ? RollingOrder.of(component, Member::leads, each -> new RestartAndConfirm(each, version))
                    : Plan.of(new SettingsSteps.RestartPrimaryInPlace(name, version, primary));
            plan = restart.then(new AwaitHealthy(name, false));
            remaining.remove(primary);
        }
        Plan restarts = RollingOrder.of(
                component, member -> remaining.contains(member.name()), each -> new RestartAndConfirm(each, version));
        return plan.then(restarts).note(Replacements.unappliedRevision(component));
    }

    private static Plan parallelRestart(Component component) {
        if (component.has(Workload.Trait.ROLLS_REPLICAS)) {
            throw new Refusal("--policy parallel cannot work: the operator of " + component.name()
                    + " restarts the replicas one at a time; use --policy rolling");
        }
        Plan restart = RollingOrder.together(component);
        Step evictAll = new SettingsSteps.EvictAll(component.name(), component.pods());
        return controllerRolls(component) ? Plan.of(evictAll).note(restart.notes()) : restart;
    }

    /** Plans resuming the operator's rollout. dbops paused it when storing the settings, to keep the operator from restarting the primary. */
    static Plan resumeOperator(Component component, Assessment assessment) {
        boolean paused = assessment.changes().stream()
                .anyMatch(change -> !change.effect().live());
        return paused && component.has(Workload.Trait.ROLLS_REPLICAS) && !controllerRolls(component)
                ? Replacements.release(component)
                : Plan.EMPTY;
    }

    /** Plans restoring a Deployment's update strategy, which dbops changed to Recreate so that the old pod would stop first. */
    static Plan restoreStrategy(Component component) {
        return component.has(Workload.Trait.EXCLUSIVE_VOLUME) ? Replacements.release(component) : Plan.EMPTY;
    }

    /**
     * Returns the components in the order in which they must get the settings. Refuses a setting on which a primary and its replicas must
     * agree, if one of their components is left out.
     */
    static List<Component> inOrder(Map<Component, Assessment> assessed, Cluster cluster) {
        List<Component> ordered = new ArrayList<>(assessed.keySet());
        assessed.forEach((component, assessment) -> {
            Optional<Change> shared = assessment.outstanding().stream()
                    .filter(change -> change.effect().ordered())
                    .findFirst();
            for (Component other : cluster.components()) {
                if (shared.isPresent()
                        && (other.follows(component) || component.follows(other))
                        && !ordered.contains(other)) {
                    throw new Refusal(shared.get().key()
                            + " must be changed on the primary and its replicas together; add --component "
                            + other.name());
                }
            }
        });
        boolean primaryFirst = assessed.values().stream()
                .anyMatch(assessment -> assessment.primaryFirst().isPresent());
        ordered.sort(Comparator.comparing(each -> (each.database().source() == null) != primaryFirst));
        return ordered;
    }

    /** Refuses to mix a setting that restarts the primary first with other restart-only settings, which must be tried on a replica first. */
    private static void requireOneRestartOrder(Requested requested, Assessment assessment) {
        assessment.primaryFirst().ifPresent(lowered -> {
            for (Change other : assessment.outstanding()) {
                boolean untried =
                        requested.restore() == null && !other.effect().live() && other.effect() != lowered.effect();
                if (untried || other.effect() == Effect.RESTART_REPLICAS_FIRST) {
                    throw new Refusal("lowering " + lowered.key() + " restarts the primary first, and " + other.key()
                            + " must be applied to the replicas first; change them in two operations");
                }
            }
        });
    }

    private static List<Label> diff(List<Change> changes) {
        List<Label> lines = new ArrayList<>();
        for (Change change : changes.subList(0, Math.min(changes.size(), MAX_DIFF_LINES))) {
            lines.add(Label.of(change.diff() + " (" + change.place() + ")", "setting", change.place(), change.diff()));
        }
        if (changes.size() > MAX_DIFF_LINES) {
            lines.add(Label.of(
                    "and " + (changes.size() - MAX_DIFF_LINES) + " more settings", "more-settings", changes.size()));
        }
        return lines;
    }
}
