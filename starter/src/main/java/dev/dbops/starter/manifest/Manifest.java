package dev.dbops.starter.manifest;

import java.util.List;

/**
 * A YAML or JSON document that has passed validation.
 *
 * @param tasks what applying the document does, in order; empty if the document is skipped
 * @param notes remarks for the user, such as why the document is skipped
 */
public record Manifest(List<Task> tasks, List<String> notes) {}
