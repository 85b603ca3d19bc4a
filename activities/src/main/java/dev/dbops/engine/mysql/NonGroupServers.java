package dev.dbops.engine.mysql;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.mysql.Server.Other;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For servers that are not a single-primary group: the role-blind state, plus what Galera and multi-primary members report. */
record NonGroupServers(ComponentState state, RoleBlind fallback, Group group) {
    DatabaseState state(String why) {
        DatabaseState byReadiness = fallback.observeAsFallback(state, why, group.opens());
        Map<String, MemberState> members = new HashMap<>(byReadiness.members());
        clustered().stream()
                .filter(server -> server.peers() == 0)
                .forEach(server -> members.put(server.pod(), MemberState.unhealthy(Role.UNKNOWN, "is not in a group")));
        return new DatabaseState(
                members, split(clustered()), byReadiness.limitations(), byReadiness.topology(), byReadiness.opens());
    }

    /** Detects split brain: members that bootstrapped separate clusters all look healthy, and all take writes. */
    static List<String> split(List<Other> clustered) {
        long serving = clustered.stream().filter(server -> server.peers() > 0).count();
        return clustered.stream()
                .filter(server -> server.peers() > 0 && server.peers() < serving)
                .limit(1)
                .map(server -> server.pod() + " is in a group of " + server.peers() + " while " + serving
                        + " members are online, so there are several groups")
                .toList();
    }

    Survey survey(Component seen) {
        Survey survey = fallback.survey(state, seen);
        boolean loneGroup = survey.hazards(HazardCode.ROLE_BLIND).isEmpty()
                && clustered().stream().anyMatch(server -> server.kind() == Other.Kind.MULTI_PRIMARY);
        return loneGroup
                ? survey.plusHazards(List.of(HazardCode.ROLE_BLIND.of(
                        state.component() + " runs a multi-primary group, which dbops cannot bootstrap after a stop",
                        "switch it to single-primary mode")))
                : survey;
    }

    private List<Other> clustered() {
        return group.all(Other.class).filter(server -> server.kind().clustered).toList();
    }
}
