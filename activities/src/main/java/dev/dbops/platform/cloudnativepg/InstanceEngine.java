package dev.dbops.platform.cloudnativepg;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Parallel;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.Storage;
import dev.dbops.engine.postgres.PostgresData;
import dev.dbops.engine.postgres.PostgresImage;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.engine.postgres.PostgresSurvey;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.cloudnativepg.Replication.Instance;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Poolable;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** PostgreSQL under CloudNativePG. State is read from the database, and changes are requested from the operator. */
record InstanceEngine(ClusterApi cluster, boolean lone) implements Engine, Promoter, Poolable {
    private static final String DATA = "/var/lib/postgresql/data/pgdata";
    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    @Override
    public Optional<Rebuilder> rebuilder() {
        return Optional.of(new InstanceRebuilder());
    }

    @Override
    public Promoter promoter() {
        return this;
    }

    @Override
    public Optional<Poolable> poolable() {
        return Optional.of(this);
    }

    @Override
    public Identity identity() {
        return new Identity("postgresql", Topology.PRIMARY_AND_REPLICAS, ClusterObject.CONTAINER);
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        return replication(state).reading();
    }

    /** Queries the primary first, so that lag is measured against a position that the replicas can have reached. */
    private Replication replication(ComponentState state) {
        ClusterObject seen = ClusterObject.of(state.resource());

        Map<Boolean, List<Pod>> pods = state.running(container()).stream()
                .collect(Collectors.partitioningBy(pod -> Pods.name(pod).equals(seen.primary())));
        List<Instance> instances =
                new ArrayList<>(Parallel.map(pods.getOrDefault(true, List.of()), pod -> Instance.ask(state, pod)));
        instances.addAll(Parallel.map(pods.getOrDefault(false, List.of()), pod -> Instance.ask(state, pod)));
        return new Replication(seen, instances);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        ClusterObject object = ClusterObject.of(state.resource());
        List<PostgresServer> servers =
                Parallel.map(state.answering(seen), pod -> PostgresServer.ask(state, pod, container()));
        String ownSlots = object.spec()
                .at("/replicationSlots/highAvailability/slotPrefix")
                .asText("_cnpg_");
        Optional<PostgresSurvey> postgres = PostgresSurvey.of(
                seen,
                servers,
                slot -> slot.startsWith(ownSlots),
                "have the operator synchronise it (spec.replicationSlots)");
        int needed = object.synchronousStandbys();
        Map<String, List<String>> directories = new HashMap<>();
        servers.stream()
                .filter(server -> !server.directories().isEmpty())
                .forEach(server -> directories.put(server.name(), server.directories()));
        return new Survey(
                        Storage.unsaved(
                                state, container(), pod -> directories.getOrDefault(Pods.name(pod), List.of(DATA))),
                        postgres.map(PostgresSurvey::hazards).orElse(List.of()),
                        needed == 0 ? null : new Survey.WriteQuorum(needed + 1, "spec.postgresql.synchronous"),
                        postgres.flatMap(PostgresSurvey::writesAwait).orElse(null),
                        null)
                .plusHazards(unarchived(state, seen).stream().toList());
    }

    /** The instance manager of a former primary archives all its WAL before it starts PostgreSQL as a replica. */
    private Optional<Hazard> unarchived(ComponentState state, Component seen) {
        return lone
                ? Optional.empty()
                : Archiving.ofPrimary(state, seen)
                        .flatMap(Archiving::problem)
                        .map(why -> HazardCode.NOT_REPLICATED.blocking(
                                seen.primary().orElseThrow().name() + " " + why
                                        + ", and after a switchover it would not rejoin until it had archived all its WAL",
                                Archiving.REMEDY));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(new Archiving.Check(new PostgresData(container())));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new PostgresImage(container()));
    }

    /** If dbops evicted one replica while the operator deleted another, two would be down. */
    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        boolean serving =
                going.stream().flatMap(name -> seen.member(name).stream()).anyMatch(Member::ready);
        Optional<Pending> pending = Engine.super.whyNotDown(state, seen, going);
        if (pending.isPresent() || !serving) {
            return pending;
        }
        return replication(state).nextForOperator().map(name -> new Pending("the operator has yet to replace " + name));
    }

    @Override
    public Optional<Obstacle> handoverObstacle() {
        return lone ? Obstacle.of("the Cluster has a single instance") : Optional.empty();
    }

    @Override
    public Optional<String> poolerCaveat(ComponentState state, Pod primary) {
        return Passwords.resalted(state, primary);
    }

    @Override
    public void checkpoint(ComponentState state, Pod primary) {
        PostgresServer.checkpoint(state, primary, container());
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        ClusterObject seen = cluster.read();
        String candidate = handover.to().name();
        if (seen.targetPrimary().equals(handover.from().name())) {
            cluster.request(
                    seen,
                    ClusterObject.SWITCHING_OVER,
                    "dbops is switching over to " + candidate,
                    Map.of("targetPrimary", candidate, "targetPrimaryTimestamp", MICROSECONDS.format(Instant.now())));
        } else if (!seen.targetPrimary().equals(candidate)) {
            throw new PermanentFailure("the operator is already moving the primary, to " + seen.targetPrimary());
        }
    }

    /** Watches only the Cluster's status: clients are waiting, and queries would slow the instances down. */
    @Override
    public void followHandover(ComponentState state, String key, Duration limit) {
        new Wait("the operator to move the primary", limit, ClusterApi.ADVICE, List.of(cluster.resource()))
                .until(() -> Finding.unless(cluster.read().unfinishedSwitchover(), true));
    }

    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.of(new Parameters(cluster));
    }
}
