package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One workload of a cluster.
 *
 * @param members the desired members (even those with no pod), then any that are still terminating. They are in ordinal
 *     order: the platform removes members from the end, and stops the first one last.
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

    /** The workload's kind and name, for messages. */
    public String title() {
        return workload.title();
    }

    /** The desired number of members. */
    public int replicas() {
        return workload.replicas();
    }

    /** The image of the database's container in the template. */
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

    /** Whether its members have known roles, or had them when they were stopped. */
    public boolean hadRoles() {
        return anyMember(member -> member.role() != Role.UNKNOWN)
                || (survey != null && survey.stop() != null && survey.stop().primary() != null);
    }

    /** Empty unless there is exactly one. */
    public Optional<Member> primary() {
        List<Member> primaries = membersWhere(Member::leads);
        return primaries.size() == 1 ? Optional.of(primaries.get(0)) : Optional.empty();
    }

    /** The primary's name, or the fallback unless there is exactly one. */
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

    /** The members that scaling in to this size removes. Empty for a Deployment, which chooses the pods itself. */
    public List<String> leaving(int replicas) {
        return workload.rollout() == Workload.ReplacedBy.BY_DEPLOYMENT
                ? List.of()
                : memberNames().stream().skip(replicas).toList();
    }

    public List<String> unhealthyNames() {
        return namesWhere(member -> !member.healthy());
    }

    /** Refuses a plan that needs a switchover if this database cannot do one. */
    public void requireHandover() {
        database.limitation(Limitation.NO_HANDOVER).ifPresent(why -> {
            throw new Refusal("the primary of " + name + " would have to move, but " + why);
        });
    }

    /** Why the reported roles cannot be trusted, if they cannot. */
    public Optional<String> doubt() {
        List<String> primaries = namesWhere(Member::leads);
        if (primaries.size() > 1) {
            return Optional.of(Names.list(primaries) + " each claim to be primary");
        }
        return database.doubts().stream().findFirst();
    }

    /** What is wrong with the roles: they cannot be trusted, or the primary is missing. */
    public Optional<String> roleProblem() {
        boolean missing = hasRoles() && !members.isEmpty() && primary().isEmpty();
        return missing && doubt().isEmpty() ? Optional.of(name + " has no primary") : doubt();
    }

    /** The first problem: a missing or unhealthy member, the roles or, if there is a survey, blocked writes. */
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
