package dev.dbops.managementcenter;

/**
 * Identifies one version of a ManagementCenter and of the Secrets that it refers to. Activities receive this instead of the spec,
 * so that Temporal's history holds nothing that users wrote, and so that a delayed activity can detect that the spec has changed.
 *
 * @param secrets a salted digest of the Secrets' content
 */
public record SpecRevision(CenterRef center, String uid, long generation, String secrets) {
    /** The Temporal failure type of an activity that did nothing because the ManagementCenter or its Secrets had changed. */
    public static final String SUPERSEDED = "Superseded";
}
