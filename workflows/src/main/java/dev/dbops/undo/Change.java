package dev.dbops.undo;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.TemplateValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One field of a component, before and after a step changed it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "field")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Change.Replicas.class, name = "replicas"),
    @JsonSubTypes.Type(value = Change.Primary.class, name = "primary"),
    @JsonSubTypes.Type(value = Change.Template.class, name = "template"),
    @JsonSubTypes.Type(value = Change.Services.class, name = "services")
})
public sealed interface Change {
    String component();

    /** How the field differs from what the step left, if it does. */
    Optional<String> changedSince(Component now);

    /**
     * The number of members.
     *
     * @param members those that left or came back, where the request named them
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

    /** Which member is primary. */
    record Primary(String component, String from, String to) implements Change {
        @Override
        public Optional<String> changedSince(Component now) {
            return Optional.of(now.primaryOr("unknown"))
                    .filter(primary -> !primary.equals(to))
                    .map(primary -> "the primary of " + component + " is " + primary + ", not " + to);
        }
    }

    /** An image, a version, or a container's resources. */
    record Template(String component, TemplateValue from, TemplateValue to) implements Change {
        @Override
        public Optional<String> changedSince(Component now) {
            return Optional.of(now.workload().template())
                    .filter(template -> !to.holdsIn(template))
                    .map(template -> component + " has " + to.readFrom(template).describe() + ", not " + to.describe());
        }
    }

    /** A component's extra Services. They are not in the snapshot, so the planner of the undo checks whether they have changed. */
    record Services(String component, List<Edit> edits) implements Change {
        /** One Service's complete entry, in its platform's format, so that no field is lost. Null means that the Service is absent. */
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
}
