package dev.dbops.cluster;

import java.util.Map;

/**
 * A member's database identity and replication position. It is stored in workflow histories and in the stop annotation,
 * so it must hold no secret or data, and later releases must be able to read it.
 *
 * @param identity what stays the same for the database's whole life, such as PostgreSQL's system identifier; empty where there is none
 * @param values in the engine's own terms, such as lsn and timeline
 */
public record DataPosition(String member, String identity, Map<String, String> values) {}
