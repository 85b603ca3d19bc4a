package dev.dbops.engine;

import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.switchover.Handover;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** No engine: Ready is all that is known of a member. */
public record RoleBlind(String container) implements Engine {
    @Override
    public String name() {
        return "none";
    }

    @Override
    public Topology topology() {
        return Topology.ROLE_BLIND;
    }

    @Override
    public Reading observe(Site site) {
        Map<String, Report> members = new HashMap<>();
        site.state()
                .pods()
                .forEach(pod -> members.put(
                        Pods.name(pod),
                        Pods.ready(pod) ? Report.healthy(Role.UNKNOWN) : Report.down(Pods.whyNotReady(pod))));
        return new Reading(members, List.of(), null);
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        throw new PermanentFailure(site.component() + " no longer has an engine or a profile");
    }
}
