package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Roles and lag, from the instances' own answers. The operator's status and labels must agree, as its Services follow them. */
record Replication(ClusterObject cluster, List<Instance> instances) {
    private static final String NO_SERVER = "PostgreSQL is not running";

    DatabaseState reading() {
        Map<String, MemberState> members = new TreeMap<>();
        instances.forEach(instance -> members.put(instance.name(), member(instance)));
        Versions opens = instances.stream()
                .flatMap(instance -> Stream.ofNullable(instance.state()))
                .map(state -> PostgresServer.versions(state.version()))
                .findFirst()
                .orElse(null);
        return new DatabaseState(members, doubt().stream().toList(), Map.of(), null, opens);
    }

    /** A Ready replica that the operator will replace by itself, as soon as all are Ready. */
    Optional<String> nextForOperator() {
        return instances.stream()
                .filter(this::dueForOperator)
                .map(Instance::name)
                .findFirst();
    }

    private boolean dueForOperator(Instance instance) {
        Instance.State state = instance.state();
        return state != null
                && !leads(instance)
                && Pods.ready(instance.pod())
                && (state.pendingRestart() || cluster.outdates(instance.pod()));
    }

    private boolean leads(Instance instance) {
        Instance.State state = instance.state();
        return state != null
                && (!state.inRecovery()
                        || (cluster.replicaCluster() && instance.name().equals(cluster.primary())));
    }

    private Optional<Instance> primary() {
        return instances.stream().filter(this::leads).findFirst();
    }

    private MemberState member(Instance instance) {
        Instance.State state = instance.state();
        if (state == null) {
            return instance.silence().equals(NO_SERVER)
                    ? MemberState.down("is not running PostgreSQL")
                    : MemberState.silent("did not answer (" + instance.silence() + ")");
        } else if (leads(instance)) {
            return MemberState.healthy(Role.PRIMARY);
        }
        Instance.State primary = primary().map(Instance::state).orElse(null);
        if (primary == null || !primary.followers().contains(instance.name())) {
            return MemberState.ailing(
                    Role.REPLICA, primary == null ? "has no primary to follow" : "does not stream from the primary");
        }
        MemberState following =
                MemberState.following(new Lag(Math.max(0, primary.position() - state.position()), Lag.Unit.BYTES));
        if (state.paused()) {
            return following.ineligibleBecause("has its replay paused");
        }
        return dueForOperator(instance)
                ? following.ineligibleBecause("is about to be replaced by the operator")
                : following;
    }

    private Optional<String> doubt() {
        if (instances.isEmpty()) {
            return Optional.empty();
        } else if (cluster.unfinishedMove().isPresent()) {
            return cluster.unfinishedMove();
        }
        List<String> labelled = instances.stream()
                .filter(instance -> Pods.label(instance.pod(), "cnpg.io/instanceRole")
                        .or(() -> Pods.label(instance.pod(), "role"))
                        .equals(Optional.of("primary")))
                .map(Instance::name)
                .toList();
        return primary()
                .map(Instance::name)
                .filter(name -> !name.equals(cluster.primary()) || !labelled.equals(List.of(name)))
                .map(name -> name + " is primary, but the operator's status names " + cluster.primary()
                        + " and its labels " + Names.list(labelled));
    }
}
