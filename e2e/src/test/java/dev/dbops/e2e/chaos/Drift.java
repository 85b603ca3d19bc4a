package dev.dbops.e2e.chaos;

import java.util.List;

/** What has happened to a database since it was deployed, and the operation that this makes dangerous. */
enum Drift {
    NONE(Verb.RESTART),
    /** Redis has been told to keep no append-only file, which its configuration file still asks for. */
    RUN_TIME_SETTING(Verb.STOP, Subject.CACHE),
    /** The primary has an unlogged table with rows. */
    UNLOGGED_ROWS(Verb.SWITCHOVER, Subject.PG),
    /** A deploy has changed the file, and no server has loaded it: Redis would start from an empty append-only file, the others read-only. */
    FILE_NOT_LOADED(Verb.STOP, Subject.PG, Subject.CACHE, Subject.MYSQL),
    /** A replica is down at the stop, and starts with the others, stale. */
    MEMBER_DOWN(Verb.STOP, Subject.PG, Subject.CACHE, Subject.KV, Subject.MONGO, Subject.MYSQL),
    /** A secondary has left the group and dropped a database. */
    ERRANT_MEMBER(Verb.STOP, Subject.MYSQL),
    /** The former primary starts long after the others. */
    LATE_START(Verb.STOP, Subject.PG, Subject.CACHE, Subject.KV, Subject.MONGO, Subject.MYSQL),
    /** Argo CD has taken the workload over, and puts its update strategy back in mid-operation. */
    SYNC(Verb.RESIZE, Subject.PG, Subject.KV);

    final Verb verb;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Subject> subjects;

    Drift(Verb verb, Subject... subjects) {
        this.verb = verb;
        this.subjects = List.of(subjects);
    }

    boolean suits(Variant variant) {
        boolean needsSnapshotsOnly = this == FILE_NOT_LOADED && variant.subject() == Subject.CACHE;
        return subjects.contains(variant.subject()) && needsSnapshotsOnly == variant.has(Variation.SNAPSHOTS_ONLY);
    }
}
