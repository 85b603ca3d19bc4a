package dev.dbops.starter.manifest;

import java.util.List;

/**
 * A document that has passed its checks.
 *
 * @param tasks what applying it does, in order; none where it is skipped
 * @param notes what its user should know, such as why it is skipped
 */
public record Manifest(List<Task> tasks, List<String> notes) {}
