package dev.dbops.managementcenter;

/** A phase and message, and the revision that they describe. */
public record CenterReport(SpecRevision revision, CenterPhase phase, String message) {}
