package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One workload of a cluster, such as a StatefulSet, with its members (pods).
 *
 * @param members the desired members (even those with no pod), then any surplus members that are still terminating. They
 *     are in ordinal order: the controller removes members from the end, and stops the first member last.
 */
public record Component(
        String name,
        Workload workload,
        Database database,
        List<Member> members,
        @Nullable Survey survey) {
    public Component(String name, Workload workload, Database database, List<Member> members) {
        this(name, workload, database, members, null);
    }

    public static List<String> names(List<Component> components) {
        return components.stream().map(Component::name).toList();
    }

    public Component with(Survey survey) {
        return new Component(name, workload, database, members, survey);
    }

    /** Returns the workload's kind and name for use in messages, such as "StatefulSet pg". */
    public String title() {
        return workload.title();
    }

    /** Returns the desired number of members. */
    public int replicas() {
        return workload.replicas();
    }

    /** Returns the image of the database container in the pod template. */
    public String image() {
        return workload.template().container(database.container()).image();
    }

    public boolean has(Workload.Trait trait) {
        return workload.has(trait);
    }

    public boolean isReplaced(Workload.ReplacedBy by) {
        return workload.rollout() == by;
    }

    public boolean hasRoles() {
        return database.topology().hasRoles();
    }

    public boolean hasFixedRoles() {
        return database.topology() == Topology.FIXED_ROLES;
    }

    /** Returns whether the component holds only replicas, which follow a primary in the other component. */
    public boolean follows(Component other) {
        return database.source() != null && database.source().component().equals(other.name);
    }

    /** Returns the primary that the component's replicas follow, whether it is one of the members or in another component. */
    public Optional<Member> upstream() {
        return primary().or(() -> Optional.ofNullable(database.source()).map(Database.Source::primary));
    }

    /** Returns whether these members include a primary that cannot be switched over, because the deployment fixes the roles. */
    public boolean includesFixedPrimary(List<String> names) {
        return hasFixedRoles() && anyMember(member -> member.leads() && names.contains(member.name()));
    }

    /** Returns whether any member has a known replication role, or the component had a primary when it was stopped. */
    public boolean hadRoles() {
        return anyMember(member -> member.role() != Role.UNKNOWN)
                || (survey != null && survey.stop() != null && survey.stop().primary() != null);
    }

    /** Returns the primary, or empty if no member or more than one member reports being primary. */
    public Optional<Member> primary() {
        List<Member> primaries = membersWhere(Member::leads);
        return primaries.size() == 1 ? Optional.of(primaries.get(0)) : Optional.empty();
    }

    /** Returns the primary's name, or the fallback if there is not exactly one primary. */
    public String primaryOr(String fallback) {
        return primary().map(Member::name).orElse(fallback);
    }

    public Optional<Member> member(String name) {
        return members.stream().filter(member -> member.name().equals(name)).findFirst();
    }

    public List<String> memberNames() {
        return namesWhere(member -> true);
    }

    public List<Member> membersWhere(Predicate<Member> test) {
        return members.stream().filter(test).toList();
    }

    public List<String> namesWhere(Predicate<Member> test) {
        return members.stream().filter(test).map(Member::name).toList();
    }

    public boolean anyMember(Predicate<Member> test) {
        return members.stream().anyMatch(test);
    }

    public List<PodId> pods() {
        return members.stream().map(Member::pod).toList();
    }

    /** Returns the members that scaling in to this size would remove. The list is empty for a Deployment, which chooses the pods itself. */
    public List<String> leaving(int replicas) {
        return workload.rollout() == Workload.ReplacedBy.BY_DEPLOYMENT
                ? List.of()
                : memberNames().stream().skip(replicas).toList();
    }

    public List<String> unhealthyNames() {
        return namesWhere(member -> !member.healthy());
    }

    /** Refuses the operation if dbops cannot switch this database over to another primary. */
    public void requireHandover() {
        database.limitation(Limitation.NO_HANDOVER).ifPresent(why -> {
            throw new Refusal("the primary of " + name + " would have to be switched over, but " + why);
        });
    }

    /** Returns a reason to distrust the members' reported roles, such as two primaries, or empty if there is none. */
    public Optional<String> doubt() {
        List<String> primaries = namesWhere(Member::leads);
        if (primaries.size() > 1) {
            return Optional.of(Names.list(primaries) + " each claim to be primary");
        }
        return database.doubts().stream().findFirst();
    }

    /** Returns a message if the members' roles cannot be trusted or the primary is missing, and otherwise empty. */
    public Optional<String> roleProblem() {
        // With fixed roles the primary may be elsewhere. If it is missing, its replicas are unhealthy.
        boolean missing = hasRoles()
                && !hasFixedRoles()
                && !members.isEmpty()
                && primary().isEmpty();
        return missing && doubt().isEmpty() ? Optional.of(name + " has no primary") : doubt();
    }

    /** Returns the component's first problem (a missing or unhealthy member, wrong roles, or blocked writes), or empty if none is known. */
    public Optional<String> problem() {
        return problemExcusing(List.of()).or(() -> Optional.ofNullable(survey).flatMap(Survey::writeProblem));
    }

    public Optional<String> problemExcusing(List<String> excused) {
        for (Member member : members) {
            if (!member.healthy() && !excused.contains(member.name())) {
                return Optional.of(member.condition());
            }
        }
        return members.size() == workload.replicas()
                ? roleProblem()
                : Optional.of(name + " has " + members.size() + " of " + workload.replicas() + " members");
    }
}
