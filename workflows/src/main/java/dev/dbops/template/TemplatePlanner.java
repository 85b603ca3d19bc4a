package dev.dbops.template;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Workload;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.Replacements;
import dev.dbops.undo.Change;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Changes the template with the controller held back, replaces the members in the rolling order, and lets go. */
public final class TemplatePlanner {
    private TemplatePlanner() {}

    public static Plan plan(ResizeRequest request, Cluster cluster) {
        return Plan.forEach(
                cluster.selectOrOnly(request.target().components(), component -> false),
                component -> change(component, request.valueFor(component), null));
    }

    public static Plan plan(UpgradeRequest request, Cluster cluster) {
        List<String> named = request.target().components();
        List<Component> sharing = cluster.components().stream()
                .filter(component -> component.workload().has(Workload.Trait.SHARES_VERSION))
                .toList();
        if (sharing.size() < 2
                || (!named.isEmpty() && cluster.select(named).stream().noneMatch(sharing::contains))) {
            return upgrade(request, cluster.selectOrOnly(named, component -> false));
        }
        List<String> names = sharing.stream().map(Component::name).toList();
        if (!named.isEmpty() && !Set.copyOf(named).equals(Set.copyOf(names))) {
            throw new Refusal(
                    Names.list(names) + " share one version, so they are upgraded together; leave out --component");
        }
        // The first write changes them all, so each must be on the list of what to undo before any is waited for.
        Plan plan = upgrade(request, sharing);
        return Plan.forEach(
                        plan.steps().stream()
                                .sorted(Comparator.comparing(step -> !(step instanceof ChangeTemplate)))
                                .toList(),
                        step -> Plan.of(step))
                .note(plan.notes());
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
        List<PodId> pods = component.members().stream().map(Member::pod).toList();
        ChangeTemplate change =
                new ChangeTemplate(component.name(), wanted.readFrom(workload.template()), wanted, pods, oneWayFrom);
        Postcondition.Runs condition = new Postcondition.Runs(component.name(), wanted);
        List<String> pinned = SAFE_BY_DEFAULT.applies() ? workload.pinned() : List.of();
        requireNotPinned(component, pinned, condition);
        if (wanted.holdsIn(workload.template())) {
            return Plan.of(new Skip(change.label(), "the template has it already", condition))
                    .then(Replacements.of(
                            component,
                            member -> member.outdated() && !pinned.contains(member.name()),
                            workload.heldRollout() != null));
        }
        workload.requireWritable();
        return Plan.of(change)
                .note(Replacements.unappliedRevision(component))
                .then(Replacements.of(component, member -> true, true));
    }

    /** A partition is somebody's decision that these members stay as they are, and success needs every member. */
    private static void requireNotPinned(Component component, List<String> pinned, Postcondition.Runs condition) {
        Workload workload = component.workload();
        boolean inTheWay = component.members().stream()
                .filter(member -> pinned.contains(member.name()))
                .anyMatch(member -> condition.overwrittenIn(workload).isPresent()
                        || condition.unmetBy(member).isPresent());
        if (inTheWay) {
            throw new Refusal(workload.title() + " has partition "
                    + requireNonNull(workload.pacing()).partition() + ", which keeps "
                    + Names.list(pinned) + " from getting " + condition.value().describe()
                    + "; to have dbops replace every member by role, set its update strategy to OnDelete first");
        }
    }

    static OperationRequest inverse(FinishedOperation undo) {
        return undo.of(Change.Template.class, change -> {
            TemplateValue former = change.former(each -> each.from() instanceof TemplateValue.Image image
                    ? new TemplateValue.Image(
                            image.container(), image.image(), List.of()) // the change itself says what went with it
                    : each.from());
            if (former instanceof TemplateValue.Sizing sizing) {
                return new ResizeRequest(
                        change.target(), change.options(), sizing.container(), null, null, sizing.resources());
            } else if (former instanceof TemplateValue.Image image) {
                return new UpgradeRequest(change.target(), change.options(), image.image(), image.container(), null);
            }
            String version = ((TemplateValue.ServiceVersion) former).version();
            return version.isEmpty()
                    ? FinishedOperation.none("the cluster named no service version before it")
                            .apply(undo)
                    : new UpgradeRequest(change.target(), change.options(), null, null, version);
        });
    }
}
