package dev.dbops.operation;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Template;
import org.jspecify.annotations.Nullable;

/** A component as it was before an operation changed it. */
public record SavedComponent(
        String name, int replicas, @Nullable String primary, Template template) {
    static SavedComponent of(Component component) {
        return new SavedComponent(
                component.name(),
                component.workload().replicas(),
                component.primary().map(Member::name).orElse(null),
                component.workload().template());
    }
}
