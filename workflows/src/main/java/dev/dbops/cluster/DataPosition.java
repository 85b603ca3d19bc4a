package dev.dbops.cluster;

import java.util.Map;

/**
 * Which database a member held, and how far it had come. It is stored in histories and in a stop's annotation, so it holds no
 * secret and no data, and later releases must be able to read it.
 *
 * @param identity what stays the same for the database's whole life, such as PostgreSQL's system identifier; empty where there is none
 * @param values in the engine's own terms, such as lsn and timeline
 */
public record DataPosition(String member, String identity, Map<String, String> values) {}
