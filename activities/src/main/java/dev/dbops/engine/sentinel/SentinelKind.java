package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import io.fabric8.kubernetes.api.model.Container;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Detects Redis with Sentinel, whether the Sentinels are sidecars or a separate component. */
public final class SentinelKind implements EngineKind {
    static final String NAME = "sentinel";

    private static final String SERVER = "(redis|valkey)-server";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean recognises(ComponentSpec component, List<ComponentSpec> cluster) {
        return sentinel(component).isPresent()
                || (server(component).isPresent() && sentinelComponent(cluster).isPresent());
    }

    @Override
    public Engine create(ComponentSpec component, List<ComponentSpec> cluster) {
        Optional<Container> server = server(component);
        Optional<Container> sidecar = sentinel(component);
        if (server.isEmpty() && sidecar.isPresent()) {
            return new SentinelComponent(new Sentinels(sidecar.get(), null));
        }
        Optional<Sentinels> sentinels = sidecar.map(container -> new Sentinels(container, null))
                .or(() -> sentinelComponent(cluster)
                        .map(other -> new Sentinels(sentinel(other).orElseThrow(), other.selector())));
        return new Redis(
                server.orElse(component.pod().getContainers().get(0)),
                sentinels.orElseThrow(() -> new Refusal(Pods.name(component.resource())
                        + " is annotated with the engine sentinel, but no workload of its cluster runs a Sentinel;"
                        + " give the Sentinels' workload the same app.kubernetes.io/instance label")));
    }

    private static Optional<ComponentSpec> sentinelComponent(List<ComponentSpec> cluster) {
        return cluster.stream()
                .filter(other -> sentinel(other).isPresent() && server(other).isEmpty())
                .findFirst();
    }

    private static Optional<Container> sentinel(ComponentSpec component) {
        return component.pod().getContainers().stream()
                .filter(SentinelKind::runsSentinel)
                .findFirst();
    }

    private static boolean runsSentinel(Container container) {
        return Containers.runs(container, "(redis|valkey)-sentinel")
                || Invocation.of(container).stream()
                        .anyMatch(
                                call -> call.starts(SERVER) && call.arguments().contains("--sentinel"))
                || (container.getCommand().isEmpty() && container.getArgs().contains("--sentinel"))
                || Containers.imageName(container).matches("(redis|valkey)-sentinel")
                || (hasRedisImage(container)
                        && (container.getName().contains("sentinel") || listensOn(container, Sentinels.USUAL_PORT)));
    }

    private static Optional<Container> server(ComponentSpec component) {
        List<Predicate<Container>> signs = List.of(
                container -> Containers.runs(container, SERVER),
                container -> hasRedisImage(container) && listensOn(container, Redis.USUAL_PORT),
                container -> hasRedisImage(container) && container.getName().matches("redis|valkey"));
        return component
                .containersBy(signs)
                .filter(container -> !runsSentinel(container))
                .findFirst();
    }

    private static boolean hasRedisImage(Container container) {
        return Containers.imageName(container).matches("redis|valkey|redis-stack-server");
    }

    private static boolean listensOn(Container container, int port) {
        return container.getPorts().stream().anyMatch(each -> each.getContainerPort() == port);
    }

    /** A workload that runs only Sentinels. It has no primary, and a Sentinel is healthy once it is connected to all the others. */
    record SentinelComponent(Sentinels sentinels) implements Engine, Scaler, RestartHooks {
        @Override
        public Identity identity() {
            return new Identity(
                    SentinelKind.NAME, Topology.LEADERLESS, sentinels.cli().containerName());
        }

        @Override
        public DatabaseState observe(ComponentState state) {
            List<Sentinel> all = sentinels.ask(state);
            Map<String, MemberState> reports = new HashMap<>();
            all.forEach(sentinel -> reports.put(sentinel.name(), report(sentinel, all)));
            // If quorum is lost, mark only the oldest Sentinel unhealthy. A rolling restart waits for each restarted
            // Sentinel to be healthy, and would hang.
            Optional<String> noQuorum = Sentinels.lostQuorum(all, state.replicas());
            Optional<Sentinel> oldest =
                    all.stream().filter(Sentinel::responds).max(Comparator.comparingLong(Sentinel::uptime));
            if (noQuorum.isPresent() && oldest.isPresent()) {
                reports.put(
                        oldest.get().name(),
                        MemberState.unhealthy(Role.UNKNOWN, "cannot fail over, since " + noQuorum.get()));
            }
            Optional<Obstacle> noSpare = Sentinels.restartObstacle(all, state.replicas());
            return new DatabaseState(reports, List.of())
                    .with(Limitation.NO_SPARE_MEMBER, noSpare.map(Obstacle::reason));
        }

        @Override
        public Survey survey(ComponentState state, Component seen) {
            return Survey.STATELESS;
        }

        @Override
        public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
            return sentinels.scaleInObstacle(state, replicas);
        }

        @Override
        public Optional<Pending> afterScaling(ComponentState state) {
            return afterReplacing(state);
        }

        @Override
        public void speedUpRejoin(ComponentState state, List<String> members) {
            sentinels.reconnectTo(state, members);
        }

        @Override
        public Optional<Pending> afterReplacing(ComponentState state) {
            return sentinels.forgetRemoved(state);
        }

        private static MemberState report(Sentinel sentinel, List<Sentinel> all) {
            if (!sentinel.responds()) {
                return MemberState.unresponsive("does not answer: " + sentinel.error());
            }
            return Sentinels.monitors(all).stream()
                    .flatMap(monitor -> sentinel.problem(monitor.name(), all).stream())
                    .findFirst()
                    .map(problem -> MemberState.unhealthy(Role.UNKNOWN, problem))
                    .orElse(MemberState.healthy(Role.UNKNOWN));
        }
    }
}
