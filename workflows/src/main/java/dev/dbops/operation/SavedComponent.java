package dev.dbops.operation;

import dev.dbops.cluster.Template;
import org.jspecify.annotations.Nullable;

/** A component's replica count, primary and pod template, as they were before an operation changed them. */
public record SavedComponent(
        String name, int replicas, @Nullable String primary, Template template) {}
