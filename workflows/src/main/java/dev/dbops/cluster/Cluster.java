package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A snapshot of a cluster: the input of every plan.
 *
 * @param server the Kubernetes API server that the worker uses
 * @param windows the distinct values of its window annotation, as they are written
 * @param hasBackup whether a backup method is configured for it
 * @param poolers the names of its PgBouncer components, and the entries of its pooler annotation
 * @param accepted the hazard codes in its annotation dbops.dev/accept
 */
public record Cluster(
        ClusterRef ref,
        String server,
        String platform,
        Availability availability,
        List<Component> components,
        List<String> windows,
        List<Restriction> restrictions,
        boolean hasBackup,
        List<String> poolers,
        List<String> accepted) {

    /** The first restriction of this operation on the named components, or on any component if none is named. */
    public Optional<Restriction> restriction(String verb, List<String> names) {
        return restrictions.stream()
                .filter(each -> each.verb().equals(verb) && (names.isEmpty() || names.contains(each.component())))
                .findFirst();
    }

    public Component component(String name) {
        return components.stream()
                .filter(component -> component.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(ref.name() + " has no component " + name + "; it has "
                        + Names.list(Component.names(components))));
    }

    /** The named components, or all where none is named. */
    public List<Component> select(List<String> names) {
        return names.isEmpty()
                ? components
                : names.stream().map(this::component).toList();
    }

    /** The component that has this member, among the named components (all, if none is named). */
    public Component componentOf(String member, List<String> names) {
        List<String> choices = new ArrayList<>();
        for (Component component : select(names)) {
            if (component.member(member).isPresent()) {
                return component;
            }
            choices.addAll(component.memberNames());
        }
        throw new Refusal("there is no member " + member + "; choose from " + Names.list(choices));
    }

    /** The named components, or the only one that fits where none is named. */
    public List<Component> selectOrOnly(List<String> names, Predicate<Component> fits) {
        if (!names.isEmpty() || components.size() == 1) {
            return select(names);
        }
        List<Component> fitting = components.stream().filter(fits).toList();
        if (fitting.size() != 1) {
            throw new Refusal(ref.name() + " has several components; choose with --component from "
                    + Names.list(Component.names(components)));
        }
        return fitting;
    }

    /**
     * An operation that a component's platform rules out, whatever the request asks for.
     *
     * @param verb the operation, as the command line names it
     * @param reason why, and what to do instead
     */
    public record Restriction(String component, String verb, String reason) {}
}
