package dev.dbops.engine.mongodb;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.engine.Presumed;
import dev.dbops.engine.Readings;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Storage;
import dev.dbops.spi.Blueprint;
import dev.dbops.spi.Console;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.Program;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Site;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A replica set. A standalone server, or a part of a sharded cluster, is role-blind. */
public final class MongoDb implements Engine {
    private static final String NAME = "mongodb";

    /** Knows MongoDB by its command or its image. */
    public static final EngineKind KIND = new Presumed(
            NAME,
            MongoDb::new,
            List.of(
                    container -> Blueprint.runs(container, "mongo[ds]"),
                    Presumed.imageOfServer(
                            "mongo(db)?(-sharded)?|mongodb-(community|enterprise)-server|percona-server-mongodb")));

    private final Container container;
    private final RoleBlind blind;
    private final Mongosh mongosh;

    private final Readings<ReplicaSet> readings;

    MongoDb(Container container, RoleBlind blind) {
        this.container = container;
        this.blind = blind;
        this.mongosh = new Mongosh(container.getName());
        this.readings = new Readings<>(
                site -> new ReplicaSet(Node.askAll(site, mongosh), site.state().expected()));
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
        return set.misfit().map(why -> blind.observeBecause(site, why)).orElseGet(set::state);
    }

    @Override
    public Survey survey(Site site, Component seen) {
        ReplicaSet set = set(site);
        if (set.misfit().isPresent()) {
            return blind.survey(site, seen);
        }
        List<String> directory = set.nodes().stream()
                .flatMap(node -> Stream.ofNullable(node.directory()))
                .limit(1)
                .toList();
        return new SetSurvey(set).survey(Storage.unsaved(site, container(), pod -> directory));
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
        } catch (Mongosh.Complaint notNow) {
            // mongod tries the same as it shuts down.
        }
    }

    @Override
    public Optional<String> scalingObstacle(Site site, int replicas) {
        if (site.replicas() == 0
                || replicas == 0
                || replicas == site.replicas()
                || set(site).misfit().isPresent()) {
            return Optional.empty();
        }
        return site.state().expected().isEmpty()
                ? Optional.of("the pods of a Deployment have no lasting names for the replica set's configuration")
                : membership(site).obstacle(site.replicas(), replicas, joinsByItself());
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
