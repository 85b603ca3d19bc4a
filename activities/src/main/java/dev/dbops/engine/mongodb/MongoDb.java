package dev.dbops.engine.mongodb;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.container.Containers;
import dev.dbops.engine.ContainerEngineKind;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.SnapshotCache;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.Failover;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The engine for MongoDB replica sets. It also operates a standalone server. For a sharded cluster, it checks the data but does not know roles. */
public final class MongoDb implements Engine, Promoter, Scaler, RestartHooks {
    private static final String NAME = "mongodb";

    public static final EngineKind KIND = new ContainerEngineKind(
            NAME,
            MongoDb::new,
            List.of(
                    KnownDatabase.MONGODB::isStartedBy,
                    container -> Containers.runs(container, "mongos"),
                    KnownDatabase.MONGODB::isImageOf));

    private final Container container;
    private final RoleBlind fallback;
    private final Mongosh mongosh;

    private final SnapshotCache<ReplicaSet> snapshots;

    MongoDb(Container container, RoleBlind fallback) {
        this.container = container;
        this.fallback = fallback;
        this.mongosh = new Mongosh(container.getName());
        this.snapshots = new SnapshotCache<>(state ->
                new ReplicaSet(startsRouter() ? Node.routers(state) : Node.askAll(state, mongosh), state.expected()));
    }

    /** Bitnami's chart puts arbiters and hidden members in separate StatefulSets, which therefore never contain the primary. */
    @Override
    public Identity identity() {
        String mode = Containers.env(container, "MONGODB_REPLICA_SET_MODE").orElse("");
        boolean neverPrimary = mode.matches("arbiter|hidden");
        return new Identity(NAME, neverPrimary ? Topology.LEADERLESS : Topology.QUORUM, container.getName());
    }

    @Override
    public boolean mayFallBack() {
        return true;
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        ReplicaSet set = set(state);
        Optional<Standalone> alone = Standalone.of(state, set, container);
        return alone.isPresent()
                ? alone.get().state(set)
                : set.whyUnsupported()
                        .map(why -> fallback.observeAsFallback(state, why, set.opens()))
                        .orElseGet(set::state);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        ReplicaSet set = set(state);
        if (set.onlyRouters()) {
            return Survey.STATELESS;
        }
        Survey survey;
        Optional<Standalone> alone = Standalone.of(state, set, container);
        if (alone.isPresent()) {
            survey = Survey.of(unsaved(state, set), alone.get().hazards());
        } else if (set.supported()) {
            survey = new ReplicaSetSurvey(set)
                    .survey(unsaved(state, set))
                    .plusMemberHazards(new MongoDataCheck(mongosh).onlyCopies(state, set));
        } else if (set.nodes().stream().anyMatch(node -> node.options() != null)) {
            survey = fallback.survey(state, seen).withUnsaved(unsaved(state, set));
        } else {
            return fallback.survey(state, seen);
        }
        return survey.plusMemberHazards(new NextStart(state, set, mongosh).hazards());
    }

    private Map<String, String> unsaved(ComponentState state, ReplicaSet set) {
        Function<Pod, List<String>> dbPath = pod -> set.options(Pods.name(pod)).stream()
                .map(StartupOptions::directory)
                .toList();
        Map<String, String> unsaved = new TreeMap<>(Storage.unsaved(state, container(), dbPath));
        for (Pod pod : state.pods()) {
            if (!set.options(Pods.name(pod)).map(StartupOptions::saves).orElse(true)) {
                unsaved.put(Pods.name(pod), "runs a storage engine that keeps its data in memory only");
            }
        }
        return unsaved;
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return startsRouter() ? Optional.empty() : Optional.of(new MongoDataCheck(mongosh));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return startsRouter() ? Optional.empty() : Optional.of(() -> List.of("mongod", "--version"));
    }

    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return Disruption.whyNotDown(seen, going).or(() -> set(state).majorityAtRisk(going));
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        new StepDown(state, set(state), mongosh)
                .inFavourOf(state.requirePod(handover.from()), state.requirePod(handover.to()));
    }

    /** Only a primary can step down, so repeating the request on the old primary has no effect. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void beforeStopping(ComponentState state) {
        try {
            ReplicaSet set = set(state);
            Optional<Pod> primary = set.primary().flatMap(node -> state.pod(node.pod()));
            if (primary.isPresent() && set.supported()) {
                new StepDown(state, set, mongosh).beforeStop(primary.get());
            }
        } catch (Mongosh.CommandFailure | Mongosh.NotSent notNow) {
            // Ignore the failure: mongod also tries to step down when it shuts down.
        }
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        if (state.replicas() == 0 || replicas == 0 || replicas == state.replicas()) {
            return Optional.empty();
        } else if (Standalone.of(state, set(state), container).isPresent()) {
            return fallback.scalingObstacle(state, replicas)
                    .or(() -> Obstacle.of(
                            "it is in no replica set, so a new pod would start as a second, empty primary"));
        } else if (!set(state).supported()) {
            return set(state).onlyRouters() ? Optional.empty() : fallback.scalingObstacle(state, replicas);
        } else if (state.expected().isEmpty()) {
            return Obstacle.of(
                    "the pods of a Deployment have no stable names for the replica set's configuration, so dbops cannot add or remove members; run MongoDB in a StatefulSet");
        }
        Optional<Obstacle> obstacle = membership(state).obstacle(state.replicas(), replicas, joinsByItself());
        return obstacle.isPresent() || replicas < state.replicas()
                ? obstacle
                : new NextStart(state, set(state), mongosh).changedKey().map(Obstacle::new);
    }

    @Override
    public void beforeScaling(ComponentState state, int from, int to) {
        int now = state.replicas();
        if (to > 0 && to < from && (now == from || now == to) && set(state).supported()) {
            membership(state).remove(to);
        }
    }

    @Override
    public boolean removalBegun(ComponentState state, int replicas) {
        ReplicaSet set = set(state);
        List<String> removed = set.expected().stream().skip(replicas).toList();
        return set.primary().isPresent()
                && !removed.isEmpty()
                && removed.stream().map(set::configOf).allMatch(Optional::isEmpty);
    }

    @Override
    public Optional<Pending> afterScaling(ComponentState state) {
        return state.expected().size() < 2 || !set(state).supported()
                ? Optional.empty()
                : membership(state).admitNewest(joinsByItself());
    }

    @Override
    public Optional<Failover> failover() {
        return Optional.of(new ForcedReconfig(mongosh));
    }

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return Optional.of(new Resync(mongosh, this::set));
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        boolean supported = running.stream()
                .limit(1)
                .map(PodExec::state)
                .allMatch(state -> snapshots.any(state).supported()
                        || Standalone.of(state, snapshots.any(state), container).isPresent());
        return supported ? Optional.of(new MongoSettings(mongosh)) : Optional.empty();
    }

    /** Whether the container runs mongos, according to its command or to MONGODB_SHARDING_MODE in Bitnami's sharded chart. */
    private boolean startsRouter() {
        return (Containers.runs(container, "mongos") && !KnownDatabase.MONGODB.isStartedBy(container))
                || Containers.env(container, "MONGODB_SHARDING_MODE").equals(Optional.of("mongos"));
    }

    /** Whether the pod uses Bitnami's startup scripts, which add a new pod to the replica set themselves. */
    private boolean joinsByItself() {
        return Containers.env(container, "MONGODB_INITIAL_PRIMARY_HOST").isPresent();
    }

    private Membership membership(ComponentState state) {
        return new Membership(state, set(state), mongosh);
    }

    private ReplicaSet set(ComponentState state) {
        return snapshots.of(state);
    }
}
