package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Optional;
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

    public Component with(Survey survey) {
        return new Component(name, workload, database, members, survey);
    }

    public boolean hasRoles() {
        return database.topology().hasRoles();
    }

    /** Whether its members have known roles, or had them when they were stopped. */
    public boolean hadRoles() {
        return members.stream().anyMatch(member -> member.role() != Role.UNKNOWN)
                || (survey != null && survey.stop() != null && survey.stop().primary() != null);
    }

    /** Empty unless there is exactly one. */
    public Optional<Member> primary() {
        List<Member> primaries = members.stream().filter(Member::leads).toList();
        return primaries.size() == 1 ? Optional.of(primaries.get(0)) : Optional.empty();
    }

    public Optional<Member> member(String name) {
        return members.stream().filter(member -> member.name().equals(name)).findFirst();
    }

    public List<String> memberNames() {
        return members.stream().map(Member::name).toList();
    }

    /** The members that scaling in to this size removes. Empty for a Deployment, which chooses the pods itself. */
    public List<String> leaving(int replicas) {
        return workload.rollout() == Workload.ReplacedBy.BY_DEPLOYMENT
                ? List.of()
                : memberNames().stream().skip(replicas).toList();
    }

    public List<String> unhealthyNames() {
        return members.stream()
                .filter(member -> !member.healthy())
                .map(Member::name)
                .toList();
    }

    /** Refuses a plan that needs a switchover if this database cannot do one. */
    public void requireHandover() {
        database.limitation(Limitation.NO_HANDOVER).ifPresent(why -> {
            throw new Refusal("the primary of " + name + " would have to move, but " + why);
        });
    }

    /** Why the reported roles cannot be trusted, if they cannot. */
    public Optional<String> doubt() {
        List<String> primaries =
                members.stream().filter(Member::leads).map(Member::name).toList();
        if (primaries.size() > 1) {
            return Optional.of(Names.list(primaries) + " each claim to be primary");
        }
        return database.doubts().stream().findFirst();
    }

    /** What is wrong with the roles: they cannot be trusted, or the primary is missing. */
    public Optional<String> roleProblem() {
        return doubt().or(() -> hasRoles() && !members.isEmpty() && primary().isEmpty()
                ? Optional.of(name + " has no primary")
                : Optional.empty());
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
