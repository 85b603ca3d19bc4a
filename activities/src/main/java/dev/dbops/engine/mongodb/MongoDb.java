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
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Presumed;
import dev.dbops.engine.Readings;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A replica set. A standalone server, or a part of a sharded cluster, is role-blind, but is still asked what it holds. */
public final class MongoDb implements Engine, Promoter, Scaler, RestartHooks {
    private static final String NAME = "mongodb";

    /** Knows MongoDB by its command or its image. */
    public static final EngineKind KIND = new Presumed(
            NAME,
            MongoDb::new,
            List.of(
                    KnownDatabase.MONGODB::isStartedBy,
                    container -> Containers.runs(container, "mongos"),
                    Presumed.imageOfServer(".*").and(KnownDatabase.MONGODB::isImageOf)));

    private final Container container;
    private final RoleBlind blind;
    private final Mongosh mongosh;

    private final Readings<ReplicaSet> readings;

    MongoDb(Container container, RoleBlind blind) {
        this.container = container;
        this.blind = blind;
        this.mongosh = new Mongosh(container.getName());
        this.readings = new Readings<>(state ->
                new ReplicaSet(startsRouter() ? Node.routers(state) : Node.askAll(state, mongosh), state.expected()));
    }

    /** Bitnami's chart keeps arbiters and hidden members in workloads of their own. */
    @Override
    public Identity identity() {
        boolean neverLeads = Containers.env(container, "MONGODB_REPLICA_SET_MODE")
                .filter(mode -> mode.matches("arbiter|hidden"))
                .isPresent();
        return new Identity(NAME, neverLeads ? Topology.LEADERLESS : Topology.QUORUM, container.getName());
    }

    @Override
    public Promoter promoter() {
        return this;
    }

    @Override
    public Scaler scaler() {
        return this;
    }

    @Override
    public RestartHooks restartHooks() {
        return this;
    }

    @Override
    public boolean mayFallBack() {
        return true;
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        ReplicaSet set = set(state);
        return set.misfit()
                .map(why -> blind.observeBecause(state, why))
                .map(seen -> new DatabaseState(
                        seen.members(),
                        seen.doubts(),
                        seen.limitations(),
                        seen.topology(),
                        set.opens().orElse(null)))
                .orElseGet(set::state);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        ReplicaSet set = set(state);
        if (set.onlyRouters()) {
            return Survey.STATELESS;
        }
        Survey survey;
        if (set.misfit().isEmpty()) {
            survey = new SetSurvey(set)
                    .survey(unsaved(state, set))
                    .plusMemberHazards(history().onlyCopies(state, set));
        } else if (set.nodes().stream().anyMatch(node -> node.launch() != null)) {
            survey = blind.survey(state, seen).withUnsaved(unsaved(state, set));
        } else {
            return blind.survey(state, seen);
        }
        return survey.plusMemberHazards(new NextStart(state, set, mongosh).hazards());
    }

    private Map<String, String> unsaved(ComponentState state, ReplicaSet set) {
        Map<String, String> unsaved = new TreeMap<>(Storage.unsaved(
                state,
                container(),
                pod -> set.launch(Pods.name(pod)).map(Launch::directory).stream()
                        .toList()));
        state.pods().stream()
                .map(Pods::name)
                .filter(pod -> set.launch(pod).filter(launch -> !launch.saves()).isPresent())
                .forEach(pod -> unsaved.put(pod, "runs a storage engine that keeps its data in memory only"));
        return unsaved;
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return startsRouter() ? Optional.empty() : Optional.of(history());
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return startsRouter() ? Optional.empty() : Optional.of(() -> List.of("mongod", "--version"));
    }

    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return Disruption.obstacle(seen, going)
                .or(() -> set(state).majorityAtRisk(going))
                .map(Pending::new);
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        new StepDown(state, set(state), mongosh)
                .inFavourOf(state.requirePod(handover.from()), state.requirePod(handover.to()));
    }

    /** Only a primary steps down, so a second request cannot move it again. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void beforeStopping(ComponentState state) {
        try {
            set(state)
                    .primary()
                    .flatMap(primary -> state.pod(primary.pod()))
                    .filter(primary -> set(state).misfit().isEmpty())
                    .ifPresent(new StepDown(state, set(state), mongosh)::forGood);
        } catch (Mongosh.Complaint | Mongosh.NotAsked notNow) {
            // mongod tries the same as it shuts down.
        }
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        if (state.replicas() == 0 || replicas == 0 || replicas == state.replicas()) {
            return Optional.empty();
        } else if (set(state).misfit().isPresent()) {
            return set(state).onlyRouters() ? Optional.empty() : blind.scalingObstacle(state, replicas);
        }
        return state.expected().isEmpty()
                ? Obstacle.of("the pods of a Deployment have no lasting names for the replica set's configuration")
                : membership(state)
                        .obstacle(state.replicas(), replicas, joinsByItself())
                        .or(() -> replicas > state.replicas()
                                ? new NextStart(state, set(state), mongosh).changedKey()
                                : Optional.empty())
                        .map(Obstacle::new);
    }

    @Override
    public void beforeScaling(ComponentState state, int from, int to) {
        if (to > 0
                && to < from
                && (state.replicas() == from || state.replicas() == to)
                && set(state).misfit().isEmpty()) {
            membership(state).remove(to);
        }
    }

    @Override
    public boolean removalBegun(ComponentState state, int replicas) {
        ReplicaSet set = set(state);
        return set.primary().isPresent()
                && set.expected().size() > replicas
                && set.expected().stream()
                        .skip(replicas)
                        .allMatch(pod -> set.seatOf(pod).isEmpty());
    }

    @Override
    public Optional<Pending> afterScaling(ComponentState state) {
        return state.expected().size() < 2 || set(state).misfit().isPresent()
                ? Optional.empty()
                : membership(state).admitNewest(joinsByItself()).map(Pending::new);
    }

    @Override
    public Optional<Rebuilder> rebuilder() {
        return Optional.of(new Resync(mongosh, this::set));
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return running.isEmpty()
                        || readings.any(running.get(0).state()).misfit().isEmpty()
                ? Optional.of(new MongoSettings(mongosh))
                : Optional.empty();
    }

    /** By its command, or as Bitnami's sharded chart says it. */
    private boolean startsRouter() {
        return (Containers.runs(container, "mongos") && !KnownDatabase.MONGODB.isStartedBy(container))
                || Containers.env(container, "MONGODB_SHARDING_MODE").equals(Optional.of("mongos"));
    }

    private History history() {
        return new History(mongosh);
    }

    /** As Bitnami's scripts do. */
    private boolean joinsByItself() {
        return Containers.env(container, "MONGODB_INITIAL_PRIMARY_HOST").isPresent();
    }

    private Membership membership(ComponentState state) {
        return new Membership(state, set(state), mongosh);
    }

    private ReplicaSet set(ComponentState state) {
        return readings.of(state);
    }
}
