package dev.dbops.managementcenter;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The result of reading and validating a ManagementCenter resource. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "found")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Inspection.Gone.class, name = "gone"),
    @JsonSubTypes.Type(value = Inspection.Deleting.class, name = "deleting"),
    @JsonSubTypes.Type(value = Inspection.Refused.class, name = "refused"),
    @JsonSubTypes.Type(value = Inspection.Accepted.class, name = "accepted")
})
public sealed interface Inspection {
    /** The ManagementCenter does not exist, or is being deleted and no longer has the finalizer that dbops adds. */
    record Gone() implements Inspection {}

    record Deleting(SpecRevision revision) implements Inspection {}

    record Refused(SpecRevision revision, String problems) implements Inspection {}

    /** The ManagementCenter is valid. {@code login} says whether its next pod must set up or remove LDAP. */
    record Accepted(SpecRevision revision, LoginStep login) implements Inspection {}
}
