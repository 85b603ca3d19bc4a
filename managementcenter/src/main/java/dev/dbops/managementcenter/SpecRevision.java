package dev.dbops.managementcenter;

/**
 * Identifies one version of a resource and of the Secrets that it names. Activities receive this instead of the spec, so
 * that history holds nothing that users wrote, and a late activity can detect that it is outdated.
 *
 * @param secrets a salted digest of the Secrets' content
 */
public record SpecRevision(CenterRef center, String uid, long generation, String secrets) {
    /** The failure type of an activity that did nothing because its revision was outdated. */
    public static final String SUPERSEDED = "Superseded";
}
