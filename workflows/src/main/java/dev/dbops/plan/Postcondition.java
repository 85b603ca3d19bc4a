package dev.dbops.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import java.util.List;
import java.util.Optional;

/** A condition that a component must meet before an operation can succeed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "goal")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Postcondition.Runs.class, name = "runs"),
    @JsonSubTypes.Type(value = Postcondition.Revision.class, name = "revision"),
    @JsonSubTypes.Type(value = Postcondition.Size.class, name = "size"),
    @JsonSubTypes.Type(value = Postcondition.Named.class, name = "named"),
    @JsonSubTypes.Type(value = Postcondition.IsPrimary.class, name = "leads"),
    @JsonSubTypes.Type(value = Postcondition.Replaced.class, name = "replaced"),
    @JsonSubTypes.Type(value = Postcondition.Serves.class, name = "serves")
})
public sealed interface Postcondition {
    String component();

    /** If someone has overwritten the value that dbops set in the workload's spec, describes it, such as "2 replicas, instead of 3". */
    default Optional<String> overwrittenIn(Workload workload) {
        return Optional.empty();
    }

    /** Returns the advice to give the user when another tool, such as Argo CD, has overwritten the change that dbops made to the spec. */
    default String remedy() {
        return "make your change through the tool that manages this object, or suspend that tool first";
    }

    /** Returns how the component's members violate this postcondition, or empty if they meet it. */
    Optional<String> unmetBy(Component seen);

    /** Requires the pod template and every pod to have the requested image, version or resources. */
    record Runs(String component, TemplateValue value) implements Postcondition {
        @Override
        public Optional<String> overwrittenIn(Workload workload) {
            if (!value.holdsIn(workload.template())) {
                return Optional.of(value.readFrom(workload.template()).describe() + ", instead of " + value.describe());
            }
            String strategy =
                    "the update strategy RollingUpdate, so its controller may have replaced pods, including the primary";
            return workload.heldRollout() != null && workload.rollsByItself()
                    ? Optional.of(strategy)
                    : Optional.empty();
        }

        @Override
        public Optional<String> unmetBy(Component seen) {
            return seen.members().stream()
                    .flatMap(member -> unmetBy(member).stream())
                    .findFirst();
        }

        public Optional<String> unmetBy(Member member) {
            Template pod = member.running();
            if (pod == null) {
                return Optional.of(member.name() + " has no pod");
            } else if (value instanceof TemplateValue.ServiceVersion) {
                return member.outdated()
                        ? Optional.of(member.name() + " still runs the old version")
                        : Optional.empty();
            }
            return value.holdsIn(pod) || (!member.outdated() && value.showsIn(pod))
                    ? Optional.empty()
                    : Optional.of(
                            member.name() + " has " + value.readFrom(pod).describe() + ", not " + value.describe());
        }
    }

    /** Requires the named StatefulSet revision to be the newest revision, and every pod to run it. */
    record Revision(String component, String name) implements Postcondition {
        @Override
        public Optional<String> overwrittenIn(Workload workload) {
            Workload.Revision present = requireNonNull(workload.revision());
            if (!present.name().equals(name)) {
                return Optional.of("revision " + present.name() + ", instead of " + name);
            }
            return present.onDelete() ? Optional.empty() : Optional.of("the update strategy RollingUpdate");
        }

        @Override
        public String remedy() {
            return "this rollout has stopped; run 'dbops rollout' again to roll out the current revision, replicas first";
        }

        @Override
        public Optional<String> unmetBy(Component seen) {
            return Optional.ofNullable(seen.workload().pending())
                    .or(() -> seen.members().stream()
                            .filter(Member::outdated)
                            .map(member -> member.name() + " does not run revision " + name)
                            .findFirst());
        }
    }

    /** Requires the component to have exactly this number of pods. */
    record Size(String component, int replicas) implements Postcondition {
        @Override
        public Optional<String> overwrittenIn(Workload workload) {
            return workload.replicas() == replicas
                    ? Optional.empty()
                    : Optional.of(workload.replicas() + " replicas, instead of " + replicas);
        }

        @Override
        public Optional<String> unmetBy(Component seen) {
            List<String> pods = seen.namesWhere(member -> member.uid() != null);
            return pods.size() == replicas
                    ? Optional.empty()
                    : Optional.of("the pods of " + component + " are " + Names.list(pods));
        }
    }

    /** Requires all of the named pods to be members of the component if {@code present} is true, and none of them otherwise. */
    record Named(String component, List<String> members, boolean present) implements Postcondition {
        @Override
        public Optional<String> unmetBy(Component seen) {
            return members.stream()
                    .filter(member -> seen.member(member).isPresent() != present)
                    .map(member -> member + (present ? " is not a member" : " is still a member"))
                    .findFirst();
        }
    }

    /** Requires the named member to be the component's primary. */
    record IsPrimary(String component, String member) implements Postcondition {
        @Override
        public Optional<String> unmetBy(Component seen) {
            String primary = seen.primaryOr("unknown");
            return primary.equals(member)
                    ? Optional.empty()
                    : Optional.of("the primary of " + component + " is " + primary + ", not " + member);
        }
    }

    /** Requires each of the listed pods to have been deleted or replaced by a new pod. */
    record Replaced(String component, List<PodId> pods) implements Postcondition {
        @Override
        public Optional<String> unmetBy(Component seen) {
            return seen.members().stream()
                    .filter(member -> member.uid() != null && pods.contains(member.pod()))
                    // An operator that does its own rolling updates may restart the database but keep the pod.
                    .filter(member -> member.outdated() || !seen.has(Workload.Trait.ROLLS_REPLICAS))
                    .map(member -> member.name() + " has not been restarted")
                    .findFirst();
        }
    }

    /**
     * Requires the component to have one primary, with every replica replicating from it. Whether the primary accepts writes is checked
     * elsewhere, because the user can waive that check with --accept blocks-writes.
     *
     * @param excused members that were already unhealthy, and that the operation does not touch
     */
    record Serves(String component, List<String> excused) implements Postcondition {
        @Override
        public Optional<String> unmetBy(Component seen) {
            List<Member> failed = seen.membersWhere(each -> !each.replicating() && !excused.contains(each.name()));
            return Member.firstProblem(failed).or(seen::roleProblem);
        }
    }
}
