package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A snapshot of a database cluster's state, from which every operation is planned.
 *
 * @param server the Kubernetes API server that the worker uses
 * @param windows the distinct maintenance windows in the cluster's annotations, unparsed
 * @param hasBackup whether the cluster has a backup method, such as a CronJob
 * @param poolers the PgBouncers in front of the database: the cluster's own components, and any that an annotation names
 * @param accepted the hazard codes listed in the cluster's dbops.dev/accept annotation
 * @param approvalPoints the distinct values of the cluster's dbops.dev/approval annotations, unparsed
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
        List<String> accepted,
        List<String> approvalPoints) {

    /** Returns the first restriction that forbids the operation on the named components (on any component, if no names are given). */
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

    /** Returns the named components, or all components if no names are given. Replicas come before a working primary in another component. */
    public List<Component> select(List<String> names) {
        Stream<Component> chosen =
                names.isEmpty() ? components.stream() : names.stream().map(this::component);
        return chosen.sorted(Comparator.comparingInt(Cluster::rank)).toList();
    }

    /** Replicas with no primary come last, since they cannot become healthy until it is back. */
    private static int rank(Component component) {
        if (component.database().source() != null) {
            return -1;
        }
        boolean replicas = component.hasFixedRoles() && component.anyMember(member -> member.role() == Role.REPLICA);
        return replicas && component.primary().isEmpty() ? 1 : 0;
    }

    /** Returns the components whose replicas follow the primary in the given component. */
    public List<Component> followersOf(Component primary) {
        return components.stream().filter(each -> each.follows(primary)).toList();
    }

    /** Like {@link #selectOrOnly}, but a primary and its replicas count as one even if they are separate components. */
    public List<Component> selectOrOnlyDatabase(List<String> names, Predicate<Component> fits) {
        List<Component> all = select(List.of());
        List<Component> fitting =
                all.stream().anyMatch(fits) ? all.stream().filter(fits).toList() : all;
        boolean oneDatabase = fitting.size() > 1
                && fitting.stream()
                        .anyMatch(primary ->
                                fitting.stream().allMatch(each -> each.equals(primary) || each.follows(primary)));
        return names.isEmpty() && oneDatabase ? fitting : selectOrOnly(names, fits);
    }

    /** Returns the component that contains the member. Searches only the named components, or all if no names are given. */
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

    /** Returns the named components. With no names, returns the cluster's only component or the only one that matches, and otherwise refuses. */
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
     * An operation that dbops always refuses for a component, for example because the component's operator would revert it.
     *
     * @param verb the operation, as the command line names it
     * @param reason why the operation is impossible, and what to do instead
     */
    public record Restriction(String component, String verb, String reason) {}
}
