package dev.dbops.undo;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.TemplateValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The old and new values of one field of a component, recorded so that 'dbops undo' can restore the old value. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "field")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Change.Replicas.class, name = "replicas"),
    @JsonSubTypes.Type(value = Change.Primary.class, name = "primary"),
    @JsonSubTypes.Type(value = Change.Template.class, name = "template"),
    @JsonSubTypes.Type(value = Change.Services.class, name = "services"),
    @JsonSubTypes.Type(value = Change.Clients.class, name = "clients")
})
public sealed interface Change {
    String component();

    /** Returns how the field now differs from the value that the operation set, or empty if nobody has changed it since. */
    Optional<String> changedSince(Component now);

    /**
     * A change to a component's number of members.
     *
     * @param members the members that were removed or added, if the request named them
     */
    record Replicas(
            String component,
            int from,
            int to,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> members) implements Change {

        @Override
        public Optional<String> changedSince(Component now) {
            Integer recorded = now.workload().stoppedReplicas();
            if (now.replicas() != to) {
                return Optional.of(component + " has " + now.replicas() + " members, not " + to);
            }
            return to == 0 && recorded != null && recorded != from
                    ? Optional.of(component + " was last stopped at " + recorded + " members, not " + from)
                    : Optional.empty();
        }
    }

    /** A switchover, with the names of the old and the new primary. */
    record Primary(String component, String from, String to) implements Change {
        @Override
        public Optional<String> changedSince(Component now) {
            return Optional.of(now.primaryOr("unknown"))
                    .filter(primary -> !primary.equals(to))
                    .map(primary -> "the primary of " + component + " is " + primary + ", not " + to);
        }
    }

    /** A change to a component's pod template: its image, its version or a container's resources. */
    record Template(String component, TemplateValue from, TemplateValue to) implements Change {
        @Override
        public Optional<String> changedSince(Component now) {
            return Optional.of(now.workload().template())
                    .filter(template -> !to.holdsIn(template))
                    .map(template -> component + " has " + to.readFrom(template).describe() + ", not " + to.describe());
        }
    }

    /** A change that 'dbops expose' made to a component's Services. The undo's planner, not this record, checks whether they were edited since. */
    record Services(String component, List<Edit> edits) implements Change {
        /** One Service's complete definition before and after the change, so that an undo loses no field. Null means that it does not exist. */
        public record Edit(
                String name,
                @Nullable String from,
                @Nullable String to) {
            public Edit reversed() {
                return new Edit(name, to, from);
            }
        }

        @Override
        public Optional<String> changedSince(Component now) {
            return Optional.empty();
        }
    }

    /**
     * A migration's move of the clients from one cluster to another. The undo's planner checks that they are still there.
     *
     * @param pairing the id of the replication between the two clusters
     */
    record Clients(String component, String from, String to, String pairing) implements Change {
        @Override
        public Optional<String> changedSince(Component now) {
            return Optional.empty();
        }
    }
}
