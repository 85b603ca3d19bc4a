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
import dev.dbops.engine.HandoverJob;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Storage;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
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
 * Roles as KubeBlocks labels them, and the switchover that the definition gives. Labels say nothing of lag, so where
 * dbops knows the database it asks that too, and disrupts nothing while the two disagree.
 *
 * @param labelsByChoice whether the Cluster's annotation says to ask no database
 */
record KubeBlocksEngine(Release release, Definition definition, Optional<Engine> database, boolean labelsByChoice)
        implements Engine, Promoter, RestartHooks {
    static final String ANNOTATION = "dbops.dev/engine";
    static final String ROLE = "kubeblocks.io/role";

    private static final Set<KnownDatabase> ASYNCHRONOUS =
            Set.of(KnownDatabase.MYSQL, KnownDatabase.POSTGRESQL, KnownDatabase.REDIS);

    @Override
    public Optional<Rebuilder> rebuilder() {
        return acting().flatMap(Engine::rebuilder);
    }

    @Override
    public Promoter promoter() {
        return this;
    }

    @Override
    public RestartHooks restartHooks() {
        return this;
    }

    @Override
    public Identity identity() {
        return database.map(Engine::identity)
                .orElseGet(() -> new Identity(
                        "kubeblocks",
                        topologyByDefinition(),
                        definition.pod().getContainers().get(0).getName()));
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
            MemberState answer = asked.members().getOrDefault(pod, MemberState.silent("was not asked"));
            if (answer.health() == Health.UNKNOWN
                    && label.health() == Health.HEALTHY
                    && state.pod(pod).filter(Pods::markedHung).isEmpty()) {
                doubts.add(pod + " " + answer.detail()
                        + " (to go by KubeBlocks' labels alone, annotate the Cluster with " + ANNOTATION + "=none)");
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
                        emptyBudget(state).map(EmptyBudget::hazard).stream().toList());
    }

    /** A definition puts its data on the volumes that the Cluster claims. */
    private Survey surveyByLabels(ComponentState state, Component seen) {
        List<Hazard> lag = unaskedLag(state, seen).stream().toList();
        List<String> mayLead =
                seen.primary().map(primary -> List.of(primary.name())).orElse(seen.memberNames());
        return Survey.of(
                        state.layout().volumes().isEmpty()
                                ? Storage.unsaved(state, container(), pod -> List.of())
                                : Map.of(),
                        lag)
                .plusMemberHazards(lag.stream()
                        .flatMap(hazard -> mayLead.stream()
                                .map(member -> new Survey.MemberHazard(member, Survey.Event.NEXT_START, hazard)))
                        .toList());
    }

    /**
     * These databases acknowledge a write that no replica has, so a label that says secondary does not say that nothing would be
     * lost. MySQL with a quorum commits on a majority. For a database that dbops does not know, its definition's author answers.
     */
    private Optional<Hazard> unaskedLag(ComponentState state, Component seen) {
        return state.podSpec().getContainers().stream()
                .flatMap(container -> KnownDatabase.in(container).stream())
                .filter(known ->
                        known == KnownDatabase.MONGODB || (!definition.quorum() && ASYNCHRONOUS.contains(known)))
                .filter(known -> !labelsByChoice && seen.members().size() > 1)
                .findFirst()
                .map(known -> HazardCode.NOT_REPLICATED.blocking(
                        database.map(engine -> engine.observe(state)
                                                .limitations()
                                                .get(Limitation.NO_HANDOVER))
                                        .orElse(seen.name() + " runs " + known + " with no engine")
                                + ", so its replicas' lag is unknown, and one that lacks the latest writes could become primary",
                        "see for yourself that the replicas have caught up"));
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

    /** Only into a cluster that has a primary: the definition's own scripts found one, and two founders would make two. */
    @Override
    public Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
        return fitting(state)
                .filter(engine -> seen.primary().isPresent())
                .flatMap(engine -> engine.restartHooks().rejoin(state, seen, members));
    }

    @Override
    public boolean hasEmptyBudget(ComponentState state) {
        return emptyBudget(state).isPresent();
    }

    private Optional<String> emptyBudget(ComponentState state) {
        return release instanceof Release07 ? EmptyBudget.of(state) : Optional.empty();
    }

    private MemberState fromLabel(Pod pod) {
        String role = Pods.label(pod, ROLE).orElse("");
        if (role.isEmpty()) {
            return MemberState.silent("has no label " + ROLE);
        } else if (role.equals(definition.primaryRole())) {
            return MemberState.healthy(Role.PRIMARY);
        }
        Role part = role.equals("arbiter") ? Role.ARBITER : Role.REPLICA;
        if (!Pods.ready(pod)) {
            return MemberState.ailing(part, Pods.whyNotReady(pod));
        }
        boolean leads = !Set.of("learner", "logger", "arbiter").contains(role);
        return MemberState.healthy(part).ineligibleBecause(leads ? null : "is a " + role + ", which cannot lead");
    }

    @Override
    public Optional<Obstacle> handoverObstacle() {
        if (switchover().isPresent()) {
            return Optional.empty();
        }
        return acting().isPresent()
                ? acting().get().promoter().handoverObstacle()
                : Obstacle.of(definition.title() + " has no switchover");
    }

    @Override
    public Optional<Poolable> poolable() {
        return database.map(Engine::poolable).orElse(Optional.of(Poolable.PLAIN));
    }

    @Override
    public boolean leavesWhenHandingOver(ComponentState state) {
        return standIn().filter(engine -> engine.leavesWhenHandingOver(state)).isPresent();
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        switchover()
                .ifPresentOrElse(
                        switchover -> switchover.ask(state, handover, key, limit),
                        () -> standIn()
                                .orElseThrow(
                                        () -> new PermanentFailure(definition.title() + " no longer has a switchover"))
                                .handOver(state, handover, key, limit));
    }

    @Override
    public boolean handsOverOncePerKey() {
        return byJob() || standIn().map(Promoter::handsOverOncePerKey).orElse(false);
    }

    @Override
    public void followHandover(ComponentState state, String key, Duration limit) {
        if (byJob()) {
            new HandoverJob(state).follow(key, limit);
        }
        standIn().ifPresent(engine -> engine.followHandover(state, key, limit));
    }

    @Override
    public void cleanUp(ComponentState state) {
        if (byJob()) {
            new HandoverJob(state).removeAll();
        }
        standIn().ifPresent(engine -> engine.cleanUp(state));
    }

    @Override
    public void beforeStopping(ComponentState state) {
        fitting(state).ifPresent(engine -> engine.restartHooks().beforeStopping(state));
    }

    /** Joining and leaving, by contrast, are the definition's own actions, which KubeBlocks runs. */
    @Override
    public Optional<Pending> afterReplacing(ComponentState state) {
        return fitting(state).flatMap(engine -> engine.restartHooks().afterReplacing(state));
    }

    @Override
    public void hastenReturn(ComponentState state, List<String> members) {
        fitting(state).ifPresent(engine -> engine.restartHooks().hastenReturn(state, members));
    }

    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return fitting(state)
                .map(engine -> engine.whyNotDown(state, seen, going))
                .orElseGet(() -> (definition.quorum()
                                ? Disruption.obstacleInQuorum(seen, going)
                                : Disruption.obstacle(seen, going))
                        .map(Pending::new));
    }

    /** Not for a database with a store of its own: KubeBlocks' scripts write that from the files. */
    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return database.flatMap(engine -> engine.settingsDriver(running))
                .filter(program -> program.databaseStore().isEmpty());
    }

    private Optional<Switchover> switchover() {
        return definition
                .switchover()
                .filter(action -> acting().map(Engine::promoter)
                        .filter(Promoter::needsOwnHandover)
                        .isEmpty());
    }

    private boolean byJob() {
        return switchover().filter(JobSwitchover.class::isInstance).isPresent();
    }

    /** The engine that hands over where the definition cannot, or would lose writes. */
    private Optional<Promoter> standIn() {
        return acting().filter(engine -> switchover().isEmpty()).map(Engine::promoter);
    }

    /** The engine, unless the members show that they are replicated in a way that it does not know. */
    private Optional<Engine> fitting(ComponentState state) {
        return database.filter(
                engine -> !engine.mayFallBack() || engine.observe(state).topology() != Topology.ROLE_BLIND);
    }

    /** The add-ons for MongoDB and MySQL run the server under an agent of their own, which alone moves the primary or restarts it. */
    private Optional<Engine> acting() {
        return database.filter(engine -> !engine.mayFallBack());
    }

    private Topology topologyByDefinition() {
        return definition.quorum() ? Topology.QUORUM : Topology.PRIMARY_AND_REPLICAS;
    }
}
