package dev.dbops.managementcenter;

/** The phase and message to write to a ManagementCenter's status, and the version of the spec that they describe. */
public record CenterReport(SpecRevision revision, CenterPhase phase, String message) {}
