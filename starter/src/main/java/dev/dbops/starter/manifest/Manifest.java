package dev.dbops.starter.manifest;

import java.util.List;

/**
 * A valid document.
 *
 * @param tasks what applying it does, in order; empty if it is skipped
 * @param notes remarks for the user, such as why it is skipped
 */
public record Manifest(List<Task> tasks, List<String> notes) {}
