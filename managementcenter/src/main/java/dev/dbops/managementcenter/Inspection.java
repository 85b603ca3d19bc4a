package dev.dbops.managementcenter;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The result of inspecting the resource. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "found")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Inspection.Gone.class, name = "gone"),
    @JsonSubTypes.Type(value = Inspection.Deleting.class, name = "deleting"),
    @JsonSubTypes.Type(value = Inspection.Refused.class, name = "refused"),
    @JsonSubTypes.Type(value = Inspection.Accepted.class, name = "accepted")
})
public sealed interface Inspection {
    /** The resource does not exist, or is being deleted and no longer has our finalizer. */
    record Gone() implements Inspection {}

    record Deleting(SpecRevision revision) implements Inspection {}

    record Refused(SpecRevision revision, String problems) implements Inspection {}

    /** The resource is valid. {@code login} is the step that its next rollout must perform. */
    record Accepted(SpecRevision revision, LoginStep login) implements Inspection {}
}
