package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Storage;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.CatchUp;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Poolable;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Takes roles from KubeBlocks' pod labels, and the switchover from the add-on. Labels do not show lag, so dbops also queries the database if it
 * can, and disrupts nothing while the labels and the database disagree.
 *
 * @param labelsByChoice whether the Cluster is annotated dbops.dev/engine=none, so that the database is not queried
 */
record KubeBlocksEngine(Release release, Definition definition, Optional<Engine> database, boolean labelsByChoice)
        implements Engine, RestartHooks {
    static final String ANNOTATION = "dbops.dev/engine";
    static final String ROLE = "kubeblocks.io/role";

    private static final Set<KnownDatabase> ASYNCHRONOUS =
            Set.of(KnownDatabase.MYSQL, KnownDatabase.POSTGRESQL, KnownDatabase.REDIS);

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return acting().flatMap(engine -> engine.rebuilder(topology));
    }

    /** Returns the KubeBlocks add-on's switchover, or dbops' built-in switchover if the add-on has none or would lose writes. */
    @Override
    public Promoter promoter() {
        Optional<Promoter> own = acting().map(Engine::promoter);
        if (definition.switchover().isPresent()
                && own.filter(Promoter::needsOwnHandover).isEmpty()) {
            return definition.switchover().get();
        }
        return own.orElseGet(() -> new NoSwitchover(definition.title()));
    }

    private record NoSwitchover(String definition) implements Promoter {
        @Override
        public Optional<Obstacle> handoverObstacle() {
            return Obstacle.of(definition + " has no switchover");
        }

        @Override
        public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
            throw new PermanentFailure(
                    definition + " no longer has a switchover action, so dbops cannot move the primary");
        }
    }

    @Override
    public Identity identity() {
        String container = definition.pod().getContainers().get(0).getName();
        return database.map(Engine::identity).orElse(new Identity("kubeblocks", topologyByDefinition(), container));
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        Map<String, MemberState> labelled = new TreeMap<>();
        state.running(container()).forEach(pod -> labelled.put(Pods.name(pod), fromLabel(pod)));
        if (database.isEmpty()) {
            return new DatabaseState(labelled, List.of());
        }
        DatabaseState asked = database.get().observe(state);
        if (asked.topology() == Topology.ROLE_BLIND) {
            return new DatabaseState(labelled, List.of(), Map.of(), topologyByDefinition(), asked.opens());
        }
        List<String> doubts = new ArrayList<>(asked.doubts());
        labelled.forEach((pod, label) -> {
            MemberState answer = asked.members().getOrDefault(pod, MemberState.unresponsive("was not asked"));
            if (answer.health() == Health.UNKNOWN
                    && label.health() == Health.HEALTHY
                    && state.pod(pod).filter(Pods::markedHung).isEmpty()) {
                doubts.add(pod + " " + answer.detail()
                        + " (to rely on KubeBlocks' role labels alone, annotate the Cluster with " + ANNOTATION
                        + "=none)");
            } else if (answer.role() != Role.UNKNOWN
                    && (answer.role() == Role.PRIMARY) != (label.role() == Role.PRIMARY)) {
                doubts.add("the label " + ROLE + " of " + pod + " does not yet agree with " + name());
            }
        });
        return new DatabaseState(asked.members(), doubts, asked.limitations(), asked.topology(), asked.opens());
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        return fitting(state)
                .map(engine -> engine.survey(state, seen))
                .orElseGet(() -> surveyByLabels(state, seen))
                .plusHazards(
                        emptyBudget(state).map(Release07::bypassing).stream().toList());
    }

    /** Finds the hazards when only KubeBlocks' role labels are known. Assumes that the data is on the volumeClaimTemplates, if there are any. */
    private Survey surveyByLabels(ComponentState state, Component seen) {
        List<Hazard> lag = unknownLag(state, seen);
        List<String> possiblePrimaries =
                seen.primary().map(primary -> List.of(primary.name())).orElse(seen.memberNames());
        Map<String, String> unsaved =
                state.layout().volumes().isEmpty() ? Storage.unsaved(state, container(), pod -> List.of()) : Map.of();
        List<Survey.MemberHazard> atStart = new ArrayList<>();
        for (String member : possiblePrimaries) {
            lag.forEach(hazard -> atStart.add(new Survey.MemberHazard(member, Survey.Event.NEXT_START, hazard)));
        }
        return Survey.of(unsaved, lag).plusMemberHazards(atStart);
    }

    /**
     * Reports a hazard if lag cannot be measured on an asynchronous database, where a "secondary" label does not prove that a replica is in sync.
     * MySQL with a quorum is exempt, as it commits on a majority. For a database that dbops does not know, the add-on is trusted.
     */
    private List<Hazard> unknownLag(ComponentState state, Component seen) {
        Optional<KnownDatabase> known = state.podSpec().getContainers().stream()
                .flatMap(container -> KnownDatabase.in(container).stream())
                .filter(each -> each == KnownDatabase.MONGODB || (!definition.quorum() && ASYNCHRONOUS.contains(each)))
                .findFirst();
        if (known.isEmpty() || labelsByChoice || seen.members().size() <= 1) {
            return List.of();
        }
        String why = database.map(engine -> engine.observe(state).limitations().get(Limitation.NO_HANDOVER))
                .orElse(seen.name() + " runs " + known.get() + " in a setup that dbops cannot query");
        return List.of(HazardCode.NOT_REPLICATED.blocking(
                why + ", so its replicas' lag is unknown, and one that lacks the latest writes could become primary",
                "check yourself that the replicas have caught up"));
    }

    @Override
    public Optional<CatchUp> catchUp() {
        return database.flatMap(Engine::catchUp);
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return database.flatMap(Engine::dataCheck);
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return database.flatMap(Engine::imageCheck);
    }

    @Override
    public List<Hazard> startHazards(ComponentState state, StopRecord stop) {
        return database.map(engine -> engine.restartHooks().startHazards(state, stop))
                .orElse(List.of());
    }

    /** Rejoins members only if there is a primary. With none, KubeBlocks' MySQL add-on starts Group Replication; a second start would split it. */
    @Override
    public Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
        RestartHooks hooks = hooks(state);
        return seen.primary().isPresent() ? hooks.rejoin(state, seen, members) : Optional.empty();
    }

    @Override
    public boolean hasEmptyDisruptionBudget(ComponentState state) {
        return emptyBudget(state).isPresent();
    }

    private Optional<String> emptyBudget(ComponentState state) {
        return release instanceof Release07 ? Release07.emptyDisruptionBudget(state) : Optional.empty();
    }

    private MemberState fromLabel(Pod pod) {
        String role = Pods.label(pod, ROLE).orElse("");
        if (role.isEmpty()) {
            return MemberState.unresponsive("has no label " + ROLE);
        } else if (role.equals(definition.primaryRole())) {
            return MemberState.healthy(Role.PRIMARY);
        }
        Role part = role.equals("arbiter") ? Role.ARBITER : Role.REPLICA;
        if (!Pods.ready(pod)) {
            return MemberState.unhealthy(part, Pods.whyNotReady(pod));
        }
        boolean promotable = !Set.of("learner", "logger", "arbiter").contains(role);
        return MemberState.healthy(part)
                .ineligibleBecause(promotable ? null : "is a " + role + ", which cannot become primary");
    }

    @Override
    public Optional<Poolable> poolable() {
        return database.map(Engine::poolable).orElse(Optional.of(Poolable.PLAIN));
    }

    @Override
    public void barStaleReplicas(ComponentState state, Pod primary) {
        hooks(state).barStaleReplicas(state, primary);
    }

    @Override
    public void beforeStopping(ComponentState state) {
        hooks(state).beforeStopping(state);
    }

    @Override
    public void beforeReplacing(ComponentState state, List<Pod> pods) {
        hooks(state).beforeReplacing(state, pods);
    }

    /** Makes the database forget the replaced pods, as Sentinel must. After scaling, KubeBlocks runs the add-on's join and leave actions instead. */
    @Override
    public Optional<Pending> afterReplacing(ComponentState state) {
        return hooks(state).afterReplacing(state);
    }

    @Override
    public void speedUpRejoin(ComponentState state, List<String> members) {
        hooks(state).speedUpRejoin(state, members);
    }

    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        Optional<Engine> engine = fitting(state);
        if (engine.isPresent()) {
            return engine.get().whyNotDown(state, seen, going);
        }
        return definition.quorum() ? Disruption.whyNotDownInQuorum(seen, going) : Disruption.whyNotDown(seen, going);
    }

    /** Returns the settings driver, or empty for a database that stores its own settings (Patroni), as KubeBlocks overwrites those from its files. */
    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return database.flatMap(engine -> engine.settingsDriver(running))
                .filter(program -> program.databaseStore().isEmpty());
    }

    /** Returns dbops' built-in support for this database, or empty if there is none or the members use an unsupported kind of replication. */
    private Optional<Engine> fitting(ComponentState state) {
        return database.filter(
                engine -> !engine.mayFallBack() || engine.observe(state).topology() != Topology.ROLE_BLIND);
    }

    /** Returns the built-in engine if dbops may use it to switch over. Empty for MongoDB and MySQL, where only KubeBlocks' add-on may switch over. */
    private Optional<Engine> acting() {
        return database.filter(engine -> !engine.mayFallBack());
    }

    private RestartHooks hooks(ComponentState state) {
        return fitting(state).map(Engine::restartHooks).orElse(RestartHooks.NONE);
    }

    private Topology topologyByDefinition() {
        return definition.quorum() ? Topology.QUORUM : Topology.PRIMARY_AND_REPLICAS;
    }
}
