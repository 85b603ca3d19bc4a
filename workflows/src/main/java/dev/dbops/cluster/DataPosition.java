package dev.dbops.cluster;

import java.util.Map;

/**
 * A member's database identity and replication position. Workflow histories and the annotation that {@code dbops stop} writes
 * store this record, so it must hold no secrets or user data, and later releases must be able to read it.
 *
 * @param identity an ID that never changes, such as PostgreSQL's system identifier; empty if the database has none
 * @param values the position in the database's own terms, such as lsn and timeline
 */
public record DataPosition(String member, String identity, Map<String, String> values) {}
