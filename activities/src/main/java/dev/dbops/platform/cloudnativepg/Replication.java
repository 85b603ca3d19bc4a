package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Roles and lag as PostgreSQL reports them. CloudNativePG's status and pod labels must agree with these, since they route the Services. */
record Replication(ClusterObject cluster, List<Instance> instances) {
    private static final String NO_SERVER = "PostgreSQL is not running";

    DatabaseState reading() {
        Map<String, MemberState> members = new TreeMap<>();
        instances.forEach(instance -> members.put(instance.name(), member(instance)));
        Optional<Instance.State> any =
                instances.stream().map(Instance::state).filter(Objects::nonNull).findFirst();
        Versions opens =
                any.isEmpty() ? null : PostgresServer.versions(any.get().version());
        return new DatabaseState(members, doubt().stream().toList(), Map.of(), null, opens);
    }

    /** Returns a Ready replica that CloudNativePG is about to restart because it is outdated, or empty if none. */
    Optional<String> nextForOperator() {
        return instances.stream().filter(this::dueForOperator).findFirst().map(Instance::name);
    }

    private boolean dueForOperator(Instance instance) {
        Instance.State state = instance.state();
        return state != null
                && !isPrimary(instance)
                && Pods.ready(instance.pod())
                && (state.pendingRestart() || cluster.outdates(instance.pod()));
    }

    private boolean isPrimary(Instance instance) {
        Instance.State state = instance.state();
        return state != null
                && (!state.inRecovery()
                        || (cluster.replicaCluster() && instance.name().equals(cluster.primary())));
    }

    private Optional<Instance> primary() {
        return instances.stream().filter(this::isPrimary).findFirst();
    }

    private MemberState member(Instance instance) {
        Instance.State state = instance.state();
        if (state == null) {
            return instance.error().equals(NO_SERVER)
                    ? MemberState.down("is not running PostgreSQL")
                    : MemberState.unresponsive("did not respond (" + instance.error() + ")");
        } else if (isPrimary(instance)) {
            return MemberState.healthy(Role.PRIMARY);
        }
        Instance.State primary = primary().map(Instance::state).orElse(null);
        if (primary == null || !primary.followers().contains(instance.name())) {
            String why = primary == null ? "has no primary to replicate from" : "does not stream from the primary";
            return MemberState.unhealthy(Role.REPLICA, why);
        }
        MemberState following =
                MemberState.following(new Lag(Math.max(0, primary.position() - state.position()), Lag.Unit.BYTES));
        if (state.paused()) {
            return following.ineligibleBecause("has its replay paused");
        }
        return dueForOperator(instance)
                ? following.ineligibleForNow("is about to be replaced by the operator")
                : following;
    }

    private Optional<String> doubt() {
        if (instances.isEmpty()) {
            return Optional.empty();
        } else if (cluster.unfinishedSwitchover().isPresent()) {
            return cluster.unfinishedSwitchover().map(Pending::reason);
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

    /**
     * The state that PostgreSQL in one pod reports.
     *
     * @param error the reason that the query failed, if state is null
     */
    record Instance(Pod pod, @Nullable State state, String error) {
        private static final String SCRIPT = PostgresServer.FIND + Scripts.read(Instance.class, "state.sh");
        private static final Duration LIMIT = Duration.ofSeconds(15);

        /**
         * One PostgreSQL instance's replication state, as printed by state.sh.
         *
         * @param position the WAL position in bytes: written on a primary, replayed on a standby
         * @param followers the instances that stream from this instance
         * @param version PostgreSQL's server_version_num
         */
        record State(
                boolean inRecovery,
                long position,
                boolean paused,
                List<String> followers,
                boolean pendingRestart,
                int version) {}

        static Instance ask(ComponentState state, Pod pod) {
            try {
                PodShell.Result result = Scripts.run(state, pod, ClusterObject.CONTAINER, "state", SCRIPT, LIMIT);
                return result.succeeded()
                        ? new Instance(pod, Payloads.json().readValue(result.output(), State.class), "")
                        : new Instance(
                                pod, null, Redactor.errors(result.errors()).orElse("psql failed"));
            } catch (JsonProcessingException unexpected) {
                return new Instance(pod, null, "psql did not answer with JSON");
            } catch (RuntimeException fault) {
                Faults.rethrowIfFatal(fault);
                return new Instance(pod, null, Faults.describe(fault));
            }
        }

        String name() {
            return Pods.name(pod);
        }
    }
}
