package dev.dbops.describe;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The public view of a snapshot. The queue lists operation ids, the running one first. */
public record Description(
        String namespace,
        String cluster,
        String server,
        String platform,
        String state,
        List<ComponentView> components,
        List<String> queue) {

    /** A component, with why it is not healthy if it is not. */
    public record ComponentView(
            String name,
            String engine,
            String workload,
            int replicas,
            @Nullable String problem,
            List<MemberView> members) {}

    /** A member, with why it is not healthy if it is not. */
    public record MemberView(
            String name,
            Role role,
            boolean ready,
            @Nullable Long lagBytes,
            @Nullable String problem) {}

    static Description of(Cluster cluster, List<String> queue) {
        return new Description(
                cluster.ref().namespace(),
                cluster.ref().name(),
                cluster.server(),
                cluster.platform(),
                cluster.availability().state(),
                cluster.components().stream().map(Description::view).toList(),
                queue);
    }

    private static ComponentView view(Component component) {
        return new ComponentView(
                component.name(),
                component.database().engine(),
                component.workload().title(),
                component.workload().replicas(),
                component.problem().orElse(null),
                component.members().stream()
                        .map(member -> new MemberView(
                                member.name(), member.role(), member.ready(), member.lagBytes(), member.detail()))
                        .toList());
    }
}
