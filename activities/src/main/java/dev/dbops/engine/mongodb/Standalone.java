package dev.dbops.engine.mongodb;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.engine.FixedRoles;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One mongod that is in no replica set. {@code node} is null while its container is not running. */
record Standalone(@Nullable Node node) {
    /** Returns the server if the workload has only one, and it is standalone or, for all that can be seen, may be. */
    static Optional<Standalone> of(ComponentState state, ReplicaSet set, Container container) {
        boolean possible = set.nodes().stream()
                .allMatch(node -> node.state() == State.STANDALONE
                        || (node.state() == State.SILENT
                                && !Containers.commandLine(container).contains("--replSet")));
        boolean alone = FixedRoles.canRun(state.resource())
                && state.replicas() == 1
                && set.nodes().size() <= 1
                && Containers.env(container, "MONGODB_REPLICA_SET_MODE").isEmpty();
        return possible && alone
                ? Optional.of(new Standalone(set.nodes().stream().findFirst().orElse(null)))
                : Optional.empty();
    }

    DatabaseState state(ReplicaSet set) {
        Map<String, MemberState> members = node == null
                ? Map.of()
                : Map.of(
                        node.pod(),
                        node.state() == State.STANDALONE
                                ? MemberState.healthy(Role.PRIMARY)
                                : MemberState.unresponsive("does not respond: " + node.words()));
        Map<Limitation, String> limitations = Map.of(Limitation.NO_HANDOVER, FixedRoles.NO_SWITCHOVER);
        return new DatabaseState(
                members,
                List.of(),
                limitations,
                Topology.FIXED_ROLES,
                set.opens().orElse(null),
                null,
                node == null ? null : node.version());
    }

    List<Hazard> hazards() {
        return node != null && node.writes() != null && node.writes().locked()
                ? List.of(HazardCode.BLOCKS_WRITES.of(
                        node.pod() + " is locked by fsyncLock", "find out who locked it, then run db.fsyncUnlock()"))
                : List.of();
    }
}
