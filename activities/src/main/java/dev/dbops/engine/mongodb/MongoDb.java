package dev.dbops.engine.mongodb;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Presumed;
import dev.dbops.engine.Readings;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Blueprint;
import dev.dbops.spi.Console;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Program;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Site;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A replica set. A standalone server, or a part of a sharded cluster, is role-blind, but is still asked what it holds. */
public final class MongoDb implements Engine {
    private static final String NAME = "mongodb";

    /** Knows MongoDB by its command or its image. */
    public static final EngineKind KIND = new Presumed(
            NAME,
            MongoDb::new,
            List.of(
                    KnownDatabase.MONGODB::isStartedBy,
                    container -> Blueprint.runs(container, "mongos"),
                    Presumed.imageOfServer(".*").and(KnownDatabase.MONGODB::isImageOf)));

    private final Container container;
    private final RoleBlind blind;
    private final Mongosh mongosh;

    private final Readings<ReplicaSet> readings;

    MongoDb(Container container, RoleBlind blind) {
        this.container = container;
        this.blind = blind;
        this.mongosh = new Mongosh(container.getName());
        this.readings = new Readings<>(site -> new ReplicaSet(
                startsRouter() ? Node.routers(site) : Node.askAll(site, mongosh),
                site.state().expected()));
    }

    /** Bitnami's chart keeps arbiters and hidden members in workloads of their own. */
    @Override
    public Identity identity() {
        boolean neverLeads = Blueprint.env(container, "MONGODB_REPLICA_SET_MODE")
                .filter(mode -> mode.matches("arbiter|hidden"))
                .isPresent();
        return new Identity(NAME, neverLeads ? Topology.LEADERLESS : Topology.QUORUM, container.getName());
    }

    @Override
    public boolean presumed() {
        return true;
    }

    @Override
    public DatabaseState observe(Site site) {
        ReplicaSet set = set(site);
        return set.misfit()
                .map(why -> blind.observeBecause(site, why))
                .map(state -> new DatabaseState(
                        state.members(),
                        state.doubts(),
                        state.limitations(),
                        state.topology(),
                        set.opens().orElse(null)))
                .orElseGet(set::state);
    }

    @Override
    public Survey survey(Site site, Component seen) {
        ReplicaSet set = set(site);
        if (set.onlyRouters()) {
            return Survey.STATELESS;
        }
        Survey survey;
        if (set.misfit().isEmpty()) {
            survey = new SetSurvey(set)
                    .survey(unsaved(site, set))
                    .plusMemberHazards(history().onlyCopies(site, set));
        } else if (set.nodes().stream().anyMatch(node -> node.launch() != null)) {
            survey = blind.survey(site, seen).withUnsaved(unsaved(site, set));
        } else {
            return blind.survey(site, seen);
        }
        return survey.plusMemberHazards(new NextStart(site, set, mongosh).hazards());
    }

    private Map<String, String> unsaved(Site site, ReplicaSet set) {
        Map<String, String> unsaved = new TreeMap<>(Storage.unsaved(
                site,
                container(),
                pod -> set.launch(Pods.name(pod)).map(Launch::directory).stream()
                        .toList()));
        site.state().pods().stream()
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
    public Optional<String> whyNotDown(Site site, Component seen, List<String> going) {
        return Disruption.obstacle(seen, going).or(() -> set(site).majorityAtRisk(going));
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        new StepDown(site, set(site), mongosh).inFavourOf(site.pod(handover.from()), site.pod(handover.to()));
    }

    /** Only a primary steps down, so a second request cannot move it again. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void beforeStopping(Site site) {
        try {
            set(site)
                    .primary()
                    .flatMap(primary -> site.state().pod(primary.pod()))
                    .filter(primary -> set(site).misfit().isEmpty())
                    .ifPresent(new StepDown(site, set(site), mongosh)::forGood);
        } catch (Mongosh.Complaint | Mongosh.NotAsked notNow) {
            // mongod tries the same as it shuts down.
        }
    }

    @Override
    public Optional<String> scalingObstacle(Site site, int replicas) {
        if (site.replicas() == 0 || replicas == 0 || replicas == site.replicas()) {
            return Optional.empty();
        } else if (set(site).misfit().isPresent()) {
            return set(site).onlyRouters() ? Optional.empty() : blind.scalingObstacle(site, replicas);
        }
        return site.state().expected().isEmpty()
                ? Optional.of("the pods of a Deployment have no lasting names for the replica set's configuration")
                : membership(site)
                        .obstacle(site.replicas(), replicas, joinsByItself())
                        .or(() -> replicas > site.replicas()
                                ? new NextStart(site, set(site), mongosh).changedKey()
                                : Optional.empty());
    }

    @Override
    public void beforeScaling(Site site, int from, int to) {
        if (to > 0
                && to < from
                && (site.replicas() == from || site.replicas() == to)
                && set(site).misfit().isEmpty()) {
            membership(site).remove(to);
        }
    }

    @Override
    public boolean removalBegun(Site site, int replicas) {
        ReplicaSet set = set(site);
        return set.primary().isPresent()
                && set.expected().size() > replicas
                && set.expected().stream()
                        .skip(replicas)
                        .allMatch(pod -> set.seatOf(pod).isEmpty());
    }

    @Override
    public Optional<String> afterScaling(Site site) {
        return site.state().expected().size() < 2 || set(site).misfit().isPresent()
                ? Optional.empty()
                : membership(site).admitNewest(joinsByItself());
    }

    @Override
    public Optional<Rebuilder> rebuilder() {
        return Optional.of(new Resync(mongosh, this::set));
    }

    @Override
    public Optional<Program> program(List<Console> running) {
        return running.isEmpty() || readings.any(running.get(0).site()).misfit().isEmpty()
                ? Optional.of(new MongoProgram(mongosh))
                : Optional.empty();
    }

    /** By its command, or as Bitnami's sharded chart says it. */
    private boolean startsRouter() {
        return (Blueprint.runs(container, "mongos") && !KnownDatabase.MONGODB.isStartedBy(container))
                || Blueprint.env(container, "MONGODB_SHARDING_MODE").equals(Optional.of("mongos"));
    }

    private History history() {
        return new History(mongosh);
    }

    /** As Bitnami's scripts do. */
    private boolean joinsByItself() {
        return Blueprint.env(container, "MONGODB_INITIAL_PRIMARY_HOST").isPresent();
    }

    private Membership membership(Site site) {
        return new Membership(site, set(site), mongosh);
    }

    private ReplicaSet set(Site site) {
        return readings.of(site);
    }
}
