package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import dev.dbops.cluster.Workload;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import dev.dbops.postcondition.DataActivities;
import dev.dbops.steps.CheckImage;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.undo.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Plans a resize or upgrade: suspend the controller's rollout, change the pod template, restart the members, and restore the update strategy. */
public final class TemplatePlanner {
    private TemplatePlanner() {}

    public static Plan plan(ResizeRequest request, Cluster cluster) {
        return Plan.forEach(
                cluster.selectOrOnlyDatabase(request.target().components(), component -> false),
                component -> change(component, request.valueFor(component), null));
    }

    public static Plan plan(UpgradeRequest request, Cluster cluster) {
        List<String> named = request.target().components();
        List<Component> sharing = cluster.components().stream()
                .filter(component -> component.has(Workload.Trait.SHARES_VERSION))
                .toList();
        if (sharing.size() < 2
                || (!named.isEmpty() && cluster.select(named).stream().noneMatch(sharing::contains))) {
            List<Component> selected = cluster.selectOrOnlyDatabase(named, component -> false);
            selected.forEach(component -> requireReplicasFirst(request, component, selected, cluster));
            return upgrade(request, selected);
        }
        List<String> names = Component.names(sharing);
        if (!named.isEmpty() && !Set.copyOf(named).equals(Set.copyOf(names))) {
            throw new Refusal(
                    Names.list(names) + " share one version, so they are upgraded together; leave out --component");
        }
        // The components share a version, so the first write changes them all. Run all the template steps first, so a
        // rollback covers each.
        Plan plan = upgrade(request, sharing);
        List<Step> steps = new ArrayList<>(plan.steps());
        steps.sort(Comparator.comparing(step -> !(step instanceof ChangeTemplate)));
        return new Plan(steps, plan.notes(), List.of());
    }
    /** Refuses to upgrade a primary ahead of its replicas in another component, since an older replica may not understand a newer primary. */
    private static void requireReplicasFirst(
            UpgradeRequest request, Component primary, List<Component> selected, Cluster cluster) {
        for (Component replicas : cluster.followersOf(primary)) {
            boolean moves = request.valueFor(primary) instanceof TemplateValue.Image wanted
                    && wanted.containers().contains(primary.database().container())
                    && !wanted.image().equals(primary.image());
            if (moves && !selected.contains(replicas) && replicas.image().equals(primary.image())) {
                throw new Refusal("the replicas in " + replicas.name()
                        + " must be upgraded before their primary; add --component " + replicas.name());
            }
        }
    }

    /** Refuses, before anything is written, a change that the database or its operator would reject. */
    static Plan validate(Plan plan, Cluster cluster, StepContext context) {
        for (Step step : plan.steps()) {
            if (step instanceof ChangeTemplate change) {
                String name = change.component();
                Component component = cluster.component(name);
                if (change.to() instanceof TemplateValue.Image wanted
                        && REFUSES_HARM.applies()
                        && wanted.containers().contains(component.database().container())) {
                    context.activities(DataActivities.class).requireSameDatabase(context.scope(name), wanted.image());
                }
                if (change.to() instanceof TemplateValue.ServiceVersion wanted) {
                    context.activities(WorkloadActivities.class)
                            .requireServiceVersion(context.scope(name), wanted.version());
                } else if (component.has(Workload.Trait.TAKES_IMAGES)) {
                    context.activities(WorkloadActivities.class).requireAcceptable(context.scope(name), change.to());
                }
            }
        }
        return plan;
    }

    private static Plan upgrade(UpgradeRequest request, List<Component> components) {
        return Plan.forEach(components, component -> {
            TemplateValue wanted = request.valueFor(component);
            VersionChange version = new VersionChange(component, wanted);
            Plan plan = change(component, wanted, version.oneWayFrom());
            version.requireOpensData();
            return REFUSES_HARM.applies() ? version.guard(plan) : plan;
        });
    }

    private static Plan change(Component component, TemplateValue wanted, Versions.@Nullable Series oneWayFrom) {
        Workload workload = component.workload();
        TemplateValue present = wanted.readFrom(workload.template());
        ChangeTemplate change = new ChangeTemplate(component.name(), present, wanted, component.pods(), oneWayFrom);
        Postcondition.Runs condition = new Postcondition.Runs(component.name(), wanted);
        List<String> pinned = SAFE_BY_DEFAULT.applies() ? workload.pinned() : List.of();
        requireNotPinned(component, pinned, condition);
        if (wanted.holdsIn(workload.template())) {
            Predicate<Member> due = member -> member.outdated() && !pinned.contains(member.name());
            return Plan.of(new Skip(change.label(), "the template has it already", condition))
                    .then(Replacements.of(component, due, workload.heldRollout() != null));
        }
        workload.requireWritable();
        return Plan.of(change)
                .note(Replacements.unappliedRevision(component))
                .then(Replacements.of(component, member -> true, true));
    }

    /** Refuses the operation if the StatefulSet's rollingUpdate.partition would keep some members on the old template. */
    private static void requireNotPinned(Component component, List<String> pinned, Postcondition.Runs condition) {
        Workload workload = component.workload();
        boolean inTheWay = component.members().stream()
                .filter(member -> pinned.contains(member.name()))
                .anyMatch(member -> condition.overwrittenIn(workload).isPresent()
                        || condition.unmetBy(member).isPresent());
        if (inTheWay) {
            throw new Refusal(
                    workload.title() + " has partition "
                            + requireNonNull(workload.pacing()).partition() + ", which keeps "
                            + Names.list(pinned) + " from getting "
                            + condition.value().describe()
                            + "; to have dbops replace every member (the primary last), set its update strategy to OnDelete first");
        }
    }

    static OperationRequest inverse(FinishedOperation undo) {
        return undo.of(Change.Template.class, change -> {
            // Name only the main container. UpgradeRequest.movedWith finds the others that the upgrade changed.
            TemplateValue former = change.former(each -> each.from() instanceof TemplateValue.Image image
                    ? new TemplateValue.Image(image.container(), image.image(), List.of())
                    : each.from());
            if (former instanceof TemplateValue.Sizing sizing) {
                return new ResizeRequest(
                        change.target(), change.options(), sizing.container(), null, null, sizing.resources());
            } else if (former instanceof TemplateValue.Image image) {
                return new UpgradeRequest(change.target(), change.options(), image.image(), image.container(), null);
            }
            String version = ((TemplateValue.ServiceVersion) former).version();
            if (version.isEmpty()) {
                throw FinishedOperation.impossible(
                        undo.done(), "the cluster had no service version set before that upgrade");
            }
            return new UpgradeRequest(change.target(), change.options(), null, null, version);
        });
    }

    /** Checks a new database version, taken from the image tag or the service version, against a component's existing data files. */
    record VersionChange(Component component, TemplateValue wanted) {
        void requireOpensData() {
            Versions opens = component.database().opens();
            if (opens == null) {
                return;
            }
            Optional<?> excluded = series().filter(series -> !opens.include(series));
            if (excluded.isEmpty() && image().isPresent() && REFUSES_HARM.applies()) {
                excluded = opens.excludedMajor(component.image(), image().get());
            }
            if (excluded.isPresent()) {
                throw new Refusal(
                        "cannot give " + component.name() + " version " + excluded.get() + ": " + opens.explain());
            }
        }

        /** Returns the running major.minor version if the upgrade may be impossible to roll back, and otherwise null. */
        @Nullable
        Series oneWayFrom() {
            Versions opens = component.database().opens();
            boolean changesVersion = image().isPresent() || wanted instanceof TemplateValue.ServiceVersion;
            return REFUSES_HARM.applies() && changesVersion && opens != null ? opens.oneWayFrom() : null;
        }

        /** Adds a first step that checks the database version in the new image, and marks the step after which the upgrade cannot be rolled back. */
        Plan guard(Plan plan) {
            Optional<Step> first = plan.steps().stream()
                    .filter(step -> component.isReplaced(Workload.ReplacedBy.BY_DBOPS)
                            ? step instanceof RestartMembers
                            : step instanceof ChangeTemplate)
                    .findFirst();
            if (first.isEmpty()) {
                return plan;
            }
            Plan checked = image().map(image -> CheckImage.of(component, image))
                    .orElse(Plan.EMPTY)
                    .then(plan);
            Series from = oneWayFrom();
            if (from == null
                    || series().filter(series -> series.compareTo(from) <= 0).isPresent()) {
                return checked;
            }
            String subject = series().map(series -> "Version " + series)
                    .orElse("If the image has a later version than " + from + ", it");
            String why = subject + " rewrites the files so that " + from
                    + " cannot open them, and from there on a failure or a cancellation keeps the new version";
            return checked.pointOfNoReturn(first.get(), component.name(), why);
        }

        private Optional<Series> series() {
            Versions opens = component.database().opens();
            if (wanted instanceof TemplateValue.ServiceVersion version) {
                return Series.of(version.version()).filter(series -> REFUSES_HARM.applies());
            }
            return image().filter(image -> opens != null
                            && Series.ofImage(component.image())
                                    .map(opens::include)
                                    .orElse(true))
                    .flatMap(Series::ofImage);
        }

        /** Returns the new image, or empty if the upgrade does not change the database container's image. */
        private Optional<String> image() {
            return wanted instanceof TemplateValue.Image image
                            && image.containers().contains(component.database().container())
                    ? Optional.of(image.image())
                    : Optional.empty();
        }
    }
}
