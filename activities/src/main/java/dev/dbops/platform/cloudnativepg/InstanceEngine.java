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
import dev.dbops.component.ComponentState.Layout;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.Storage;
import dev.dbops.engine.postgres.PostgresCatchUp;
import dev.dbops.engine.postgres.PostgresCopy;
import dev.dbops.engine.postgres.PostgresData;
import dev.dbops.engine.postgres.PostgresImage;
import dev.dbops.engine.postgres.PostgresManager;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.engine.postgres.PostgresSurvey;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.cloudnativepg.Replication.Instance;
import dev.dbops.spi.CatchUp;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Poolable;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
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
record InstanceEngine(ClusterApi cluster, boolean lone) implements Engine, Promoter, Poolable, PostgresManager {
    private static final String DATA = "/var/lib/postgresql/data/pgdata";
    static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return Optional.of(new InstanceRebuilder());
    }

    @Override
    public Optional<Copyable> copyable() {
        return Optional.of(new InstanceCopy(new PostgresCopy(container())));
    }

    @Override
    public Identity identity() {
        return new Identity("postgresql", Topology.PRIMARY_AND_REPLICAS, ClusterObject.CONTAINER);
    }

    @Override
    public String roleLabel() {
        return "cnpg.io/instanceRole";
    }

    @Override
    public Optional<Map<String, String>> memberLabels() {
        return Optional.of(ClusterObject.instancesOf(cluster.ref().name()).getMatchLabels());
    }

    @Override
    public Map<String, String> managedPasswords(ComponentState state) {
        return Pooler.managedPasswords(state);
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        return replication(state).reading();
    }

    /** Queries every instance's replication state, the primary first, so that writes made in the meantime do not count as replica lag. */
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
        String remedy = "have the operator synchronise it (spec.replicationSlots)";
        Optional<PostgresSurvey> postgres = PostgresSurvey.of(seen, servers, slot -> slot.startsWith(ownSlots), remedy);
        int needed = object.synchronousStandbys();
        Map<String, List<String>> directories = new HashMap<>();
        servers.stream()
                .filter(server -> !server.directories().isEmpty())
                .forEach(server -> directories.put(server.name(), server.directories()));
        Map<String, String> unsaved =
                Storage.unsaved(state, container(), pod -> directories.getOrDefault(Pods.name(pod), List.of(DATA)));
        List<Hazard> hazards = postgres.map(PostgresSurvey::hazards).orElse(List.of());
        var quorum = needed == 0 ? null : new Survey.WriteQuorum(needed + 1, "spec.postgresql.synchronous");
        var writesAwait = postgres.flatMap(PostgresSurvey::writesAwait).orElse(null);
        return new Survey(unsaved, hazards, quorum, writesAwait, null).plusHazards(unarchived(state, seen));
    }

    /** Reports a hazard if WAL archiving is behind: after a switchover, CloudNativePG archives all the old primary's WAL before it may rejoin. */
    private List<Hazard> unarchived(ComponentState state, Component seen) {
        Optional<String> problem =
                lone ? Optional.empty() : Archiving.ofPrimary(state, seen).flatMap(Archiving::problem);
        if (problem.isEmpty()) {
            return List.of();
        }
        String message = seen.primary().orElseThrow().name() + " " + problem.get()
                + ", and after a switchover it would not rejoin until it had archived all its WAL";
        return List.of(HazardCode.NOT_REPLICATED.blocking(message, Archiving.REMEDY));
    }

    @Override
    public Optional<CatchUp> catchUp() {
        return Optional.of(new PostgresCatchUp(container()));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(new Archiving.Check(new PostgresData(container())));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new PostgresImage(container()));
    }

    /** Returns the reason that these members cannot go down yet. Also waits while CloudNativePG replaces a replica, or two would be down at once. */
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
        return Pooler.passwordCaveat(state, primary);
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
            var target =
                    Map.of("targetPrimary", candidate, "targetPrimaryTimestamp", MICROSECONDS.format(Instant.now()));
            cluster.request(seen, ClusterObject.SWITCHING_OVER, "dbops is switching over to " + candidate, target);
        } else if (!seen.targetPrimary().equals(candidate)) {
            throw new PermanentFailure("the operator is already moving the primary, to " + seen.targetPrimary());
        }
    }

    /** Waits for the switchover by watching only the Cluster's status, because SQL queries would slow the instances while clients are waiting. */
    @Override
    public void followHandover(ComponentState state, String key, Duration limit) {
        new Wait("the operator to move the primary", limit, ClusterApi.ADVICE, List.of(cluster.resource()))
                .until(() -> Finding.unless(cluster.read().unfinishedSwitchover()));
    }

    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.of(new Parameters(cluster));
    }

    /** Deletes the instance's PVCs and pod, as "kubectl cnpg destroy" does. The operator then clones a new one from the primary. */
    record InstanceRebuilder() implements Rebuilder {
        @Override
        public String means() {
            return "a new instance from the operator";
        }

        @Override
        public Optional<Obstacle> obstacle(Replica replica) {
            ClusterObject cluster = ClusterObject.of(replica.state().resource());
            if (cluster.targetPrimary().equals(replica.name())) {
                return Obstacle.of("CloudNativePG is promoting this instance to primary");
            }
            return claims(replica).isEmpty()
                    ? Obstacle.of("the instance's PVCs were not found, and dbops rebuilds an instance by deleting them")
                    : Optional.empty();
        }

        /** Deletes the replica's PVCs. Kubernetes keeps them in Terminating until the pod is deleted too. */
        @Override
        public void discard(Replica replica) {
            for (PersistentVolumeClaim pvc : claims(replica)) {
                if (!pvc.isMarkedForDeletion()) {
                    Patch.deleteIfUnchanged(replica.state().api(), pvc);
                }
            }
        }

        @Override
        public boolean needsNewPod() {
            return true;
        }

        @Override
        public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
            return PostgresServer.copyProgress(state, primary, ClusterObject.CONTAINER);
        }

        private static List<PersistentVolumeClaim> claims(Replica replica) {
            ComponentState state = replica.state();
            Layout layout = state.layout();
            return layout.volumes().stream()
                    .map(volume -> layout.claim(volume, replica.name()))
                    .flatMap(
                            name -> Lookup.find(state.api().persistentVolumeClaims(), state.namespace(), name).stream())
                    .filter(claim -> Pods.hasLabel(claim, "cnpg.io/instanceName", replica.name()))
                    .toList();
        }
    }
}
