package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One workload of a cluster.
 *
 * @param members all that it should have (present or not), then any that is still leaving. The platform lists them by
 *     seniority: it removes members from the end, and stops the first one last.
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

    /** Whether its members show their roles, or did when they were stopped. */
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

    /** The members that scaling in to this size removes; none where the controller makes its own choice. */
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

    /** Refuses a plan that needs a switchover where there is no way to make one. */
    public void requireHandover() {
        database.limitation(Limitation.NO_HANDOVER).ifPresent(why -> {
            throw new Refusal("the primary of " + name + " would have to move, but " + why);
        });
    }

    /** Why what is known of the roles cannot be trusted, if it cannot. */
    public Optional<String> doubt() {
        List<String> primaries =
                members.stream().filter(Member::leads).map(Member::name).toList();
        if (primaries.size() > 1) {
            return Optional.of(Names.list(primaries) + " each claim to be primary");
        }
        return database.doubts().stream().findFirst();
    }

    /** Why there is not one trusted primary, if there should be one. */
    public Optional<String> roleProblem() {
        return doubt().or(() -> hasRoles() && !members.isEmpty() && primary().isEmpty()
                ? Optional.of(name + " has no primary")
                : Optional.empty());
    }

    /** Why the component is not whole, healthy and, where that was asked, able to take writes. */
    public Optional<String> problem() {
        return problemExcusing(List.of()).or(() -> Optional.ofNullable(survey).flatMap(Survey::writeProblem));
    }

    public Optional<String> problemExcusing(List<String> excused) {
        return Member.firstProblem(members.stream()
                        .filter(member -> !excused.contains(member.name()))
                        .toList())
                .or(() -> members.size() == workload.replicas()
                        ? Optional.empty()
                        : Optional.of(name + " has " + members.size() + " of " + workload.replicas() + " members"))
                .or(this::roleProblem);
    }
}
