package dev.dbops.platform.cloudnativepg;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Parallel;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.engine.Storage;
import dev.dbops.engine.postgres.PostgresData;
import dev.dbops.engine.postgres.PostgresImage;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.engine.postgres.PostgresSurvey;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Console;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Program;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Site;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** PostgreSQL under CloudNativePG's instance manager. The database is asked, and the operator is told. */
record InstanceEngine(ClusterApi cluster, boolean lone) implements Engine {
    private static final String DATA = "/var/lib/postgresql/data/pgdata";
    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    @Override
    public Optional<Rebuilder> rebuilder() {
        return Optional.of(new NewInstance());
    }

    @Override
    public Identity identity() {
        return new Identity("postgresql", Topology.PRIMARY_AND_REPLICAS, ClusterObject.CONTAINER);
    }

    @Override
    public DatabaseState observe(Site site) {
        return replication(site).reading();
    }

    /** The primary goes first, so that a replica is measured against a position that it can have reached. */
    private Replication replication(Site site) {
        ClusterObject seen = ClusterObject.of(site.state().resource());
        List<Pod> pods = site.running(container());
        return new Replication(
                seen,
                Stream.of(true, false)
                        .map(first -> pods.stream()
                                .filter(pod -> Pods.name(pod).equals(seen.primary()) == first)
                                .toList())
                        .flatMap(group -> Parallel.map(group, pod -> Instance.ask(site, pod)).stream())
                        .toList());
    }

    @Override
    public Survey survey(Site site, Component seen) {
        ClusterObject object = ClusterObject.of(site.state().resource());
        List<PostgresServer> servers =
                Parallel.map(site.answering(seen), pod -> PostgresServer.ask(site, pod, container()));
        String ownSlots = object.spec()
                .at("/replicationSlots/highAvailability/slotPrefix")
                .asText("_cnpg_");
        Optional<PostgresSurvey> postgres = PostgresSurvey.of(
                seen,
                servers,
                slot -> slot.startsWith(ownSlots),
                "have the operator synchronise it (spec.replicationSlots)");
        int needed = object.synchronousStandbys();
        return new Survey(
                Storage.unsaved(
                        site,
                        container(),
                        pod -> servers.stream()
                                .filter(server -> server.name().equals(Pods.name(pod))
                                        && !server.directories().isEmpty())
                                .map(PostgresServer::directories)
                                .findFirst()
                                .orElse(List.of(DATA))),
                Stream.concat(
                                postgres.map(PostgresSurvey::hazards).orElse(List.of()).stream(),
                                unarchived(site, seen).stream())
                        .toList(),
                needed == 0 ? null : new Survey.WriteQuorum(needed + 1, "spec.postgresql.synchronous"),
                postgres.flatMap(PostgresSurvey::writesAwait).orElse(null),
                null);
    }

    /** The instance manager of a former primary archives all its WAL before it starts PostgreSQL as a replica. */
    private Optional<Hazard> unarchived(Site site, Component seen) {
        return lone
                ? Optional.empty()
                : Archiving.ofPrimary(site, seen)
                        .flatMap(Archiving::problem)
                        .map(why -> HazardCode.NOT_REPLICATED.blocking(
                                seen.primary().orElseThrow().name() + " " + why
                                        + ", and after a switchover it would not rejoin until it had archived all its WAL",
                                Archiving.REMEDY));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(new ArchivedData(new PostgresData(container())));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new PostgresImage(container()));
    }

    /** If dbops evicted one replica while the operator deleted another, two would be down. */
    @Override
    public Optional<String> whyNotDown(Site site, Component seen, List<String> going) {
        boolean serving =
                going.stream().flatMap(name -> seen.member(name).stream()).anyMatch(Member::ready);
        return Engine.super
                .whyNotDown(site, seen, going)
                .or(() -> serving
                        ? replication(site).nextForOperator().map(name -> "the operator has yet to replace " + name)
                        : Optional.empty());
    }

    @Override
    public Optional<String> handoverObstacle() {
        return lone ? Optional.of("the Cluster has a single instance") : Optional.empty();
    }

    @Override
    public boolean takesPoolers() {
        return true;
    }

    @Override
    public Optional<String> poolerCaveat(Site site, Pod primary) {
        return Passwords.resalted(site, primary);
    }

    @Override
    public void checkpoint(Site site, Pod primary) {
        PostgresServer.checkpoint(site, primary, container());
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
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

    /** Clients are waiting meanwhile, so the instances are spared dbops' questions until the operator has done its part. */
    @Override
    public void followHandover(Site site, String key, Duration limit) {
        new Wait("the operator to move the primary", limit, ClusterApi.ADVICE, List.of(cluster.resource()))
                .until(() -> Finding.unless(cluster.read().unfinishedMove(), true));
    }

    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public Optional<Program> program(List<Console> running) {
        return Optional.of(new Parameters(cluster));
    }
}
