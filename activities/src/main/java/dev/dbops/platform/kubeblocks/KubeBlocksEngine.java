package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.engine.HandoverJob;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Storage;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Console;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Program;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Site;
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
        implements Engine {
    static final String ANNOTATION = "dbops.dev/engine";
    static final String ROLE = "kubeblocks.io/role";

    private static final Set<KnownDatabase> ASYNCHRONOUS =
            Set.of(KnownDatabase.MYSQL, KnownDatabase.POSTGRESQL, KnownDatabase.REDIS);

    @Override
    public Optional<Rebuilder> rebuilder() {
        return acting().flatMap(Engine::rebuilder);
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
    public DatabaseState observe(Site site) {
        Map<String, MemberState> labelled = new TreeMap<>();
        site.running(container()).forEach(pod -> labelled.put(Pods.name(pod), fromLabel(pod)));
        if (database.isEmpty()) {
            return new DatabaseState(labelled, List.of());
        }
        DatabaseState asked = database.get().observe(site);
        if (asked.topology() == Topology.ROLE_BLIND) {
            return new DatabaseState(labelled, List.of(), Map.of(), topologyByDefinition(), asked.opens());
        }
        List<String> doubts = new ArrayList<>(asked.doubts());
        labelled.forEach((pod, label) -> {
            MemberState answer = asked.members().getOrDefault(pod, MemberState.silent("was not asked"));
            if (answer.health() == Health.UNKNOWN
                    && label.health() == Health.HEALTHY
                    && site.state().pod(pod).filter(Pods::markedHung).isEmpty()) {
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
    public Survey survey(Site site, Component seen) {
        return fitting(site)
                .map(engine -> engine.survey(site, seen))
                .orElseGet(() -> surveyByLabels(site, seen))
                .plusHazards(emptyBudget(site).map(EmptyBudget::hazard).stream().toList());
    }

    /** A definition puts its data on the volumes that the Cluster claims. */
    private Survey surveyByLabels(Site site, Component seen) {
        List<Hazard> lag = unaskedLag(site, seen).stream().toList();
        List<String> mayLead =
                seen.primary().map(primary -> List.of(primary.name())).orElse(seen.memberNames());
        return Survey.of(
                        site.state().layout().volumes().isEmpty()
                                ? Storage.unsaved(site, container(), pod -> List.of())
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
    private Optional<Hazard> unaskedLag(Site site, Component seen) {
        return site.state().podSpec().getContainers().stream()
                .flatMap(container -> KnownDatabase.in(container).stream())
                .filter(known ->
                        known == KnownDatabase.MONGODB || (!definition.quorum() && ASYNCHRONOUS.contains(known)))
                .filter(known -> !labelsByChoice && seen.members().size() > 1)
                .findFirst()
                .map(known -> HazardCode.NOT_REPLICATED.blocking(
                        database.map(engine -> engine.observe(site)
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
    public List<Hazard> startHazards(Site site, StopRecord stop) {
        return database.map(engine -> engine.startHazards(site, stop)).orElse(List.of());
    }

    /** Only into a cluster that has a primary: the definition's own scripts found one, and two founders would make two. */
    @Override
    public Optional<String> bringBack(Site site, Component seen, List<String> members) {
        return fitting(site)
                .filter(engine -> seen.primary().isPresent())
                .flatMap(engine -> engine.bringBack(site, seen, members));
    }

    @Override
    public boolean hasEmptyBudget(Site site) {
        return emptyBudget(site).isPresent();
    }

    private Optional<String> emptyBudget(Site site) {
        return release instanceof Release07 ? EmptyBudget.of(site) : Optional.empty();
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
    public Optional<String> handoverObstacle() {
        if (switchover().isPresent()) {
            return Optional.empty();
        }
        return acting().isPresent()
                ? acting().get().handoverObstacle()
                : Optional.of(definition.title() + " has no switchover");
    }

    @Override
    public boolean takesPoolers() {
        return database.map(Engine::takesPoolers).orElse(true);
    }

    @Override
    public Optional<String> poolerCaveat(Site site, Pod primary) {
        return database.flatMap(engine -> engine.poolerCaveat(site, primary));
    }

    @Override
    public boolean leavesWhenHandingOver(Site site) {
        return standIn().filter(engine -> engine.leavesWhenHandingOver(site)).isPresent();
    }

    @Override
    public void checkpoint(Site site, Pod primary) {
        database.ifPresent(engine -> engine.checkpoint(site, primary));
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        switchover()
                .ifPresentOrElse(
                        switchover -> switchover.ask(site, handover, key, limit),
                        () -> standIn()
                                .orElseThrow(
                                        () -> new PermanentFailure(definition.title() + " no longer has a switchover"))
                                .handOver(site, handover, key, limit));
    }

    @Override
    public boolean handsOverOncePerKey() {
        return byJob() || standIn().map(Engine::handsOverOncePerKey).orElse(false);
    }

    @Override
    public void followHandover(Site site, String key, Duration limit) {
        if (byJob()) {
            new HandoverJob(site).follow(key, limit);
        }
        standIn().ifPresent(engine -> engine.followHandover(site, key, limit));
    }

    @Override
    public void cleanUp(Site site) {
        if (byJob()) {
            new HandoverJob(site).removeAll();
        }
        standIn().ifPresent(engine -> engine.cleanUp(site));
    }

    @Override
    public void beforeStopping(Site site) {
        fitting(site).ifPresent(engine -> engine.beforeStopping(site));
    }

    /** Joining and leaving, by contrast, are the definition's own actions, which KubeBlocks runs. */
    @Override
    public Optional<String> afterReplacing(Site site) {
        return fitting(site).flatMap(engine -> engine.afterReplacing(site));
    }

    @Override
    public void hastenReturn(Site site, List<String> members) {
        fitting(site).ifPresent(engine -> engine.hastenReturn(site, members));
    }

    @Override
    public Optional<String> whyNotDown(Site site, Component seen, List<String> going) {
        return fitting(site)
                .map(engine -> engine.whyNotDown(site, seen, going))
                .orElseGet(() -> definition.quorum()
                        ? Disruption.obstacleInQuorum(seen, going)
                        : Disruption.obstacle(seen, going));
    }

    /** Not for a database with a store of its own: KubeBlocks' scripts write that from the files. */
    @Override
    public Optional<Program> program(List<Console> running) {
        return database.flatMap(engine -> engine.program(running))
                .filter(program -> program.ownStore().isEmpty());
    }

    private Optional<Switchover> switchover() {
        return definition
                .switchover()
                .filter(action -> acting().filter(Engine::needsOwnHandover).isEmpty());
    }

    private boolean byJob() {
        return switchover().filter(JobSwitchover.class::isInstance).isPresent();
    }

    /** The engine that hands over where the definition cannot, or would lose writes. */
    private Optional<Engine> standIn() {
        return acting().filter(engine -> switchover().isEmpty());
    }

    /** The engine, unless the members show that they are replicated in a way that it does not know. */
    private Optional<Engine> fitting(Site site) {
        return database.filter(
                engine -> !engine.presumed() || engine.observe(site).topology() != Topology.ROLE_BLIND);
    }

    /** The add-ons for MongoDB and MySQL run the server under an agent of their own, which alone moves the primary or restarts it. */
    private Optional<Engine> acting() {
        return database.filter(engine -> !engine.presumed());
    }

    private Topology topologyByDefinition() {
        return definition.quorum() ? Topology.QUORUM : Topology.PRIMARY_AND_REPLICAS;
    }
}
