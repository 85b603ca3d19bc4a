package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.engine.HandoverJob;
import dev.dbops.engine.Storage;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Console;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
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
 */
record KubeBlocksEngine(Release release, Definition definition, Optional<Engine> database) implements Engine {
    static final String ANNOTATION = "dbops.dev/engine";
    static final String ROLE = "kubeblocks.io/role";

    @Override
    public Optional<Rebuilder> rebuilder() {
        return database.flatMap(Engine::rebuilder);
    }

    @Override
    public Identity identity() {
        return database.map(Engine::identity)
                .orElseGet(() -> new Identity(
                        "kubeblocks",
                        definition.quorum() ? Topology.QUORUM : Topology.PRIMARY_AND_REPLICAS,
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
        return new DatabaseState(asked.members(), doubts, asked.obstacles());
    }

    /** A definition puts its data on the volumes that the Cluster claims. */
    @Override
    public Survey survey(Site site, Component seen) {
        Survey survey = database.map(engine -> engine.survey(site, seen))
                .orElseGet(() -> site.state().layout().volumes().isEmpty()
                        ? Survey.of(Storage.unsaved(site, container(), pod -> List.of()), List.of())
                        : Survey.STATELESS);
        return survey.plusHazards(
                emptyBudget(site).map(EmptyBudget::hazard).stream().toList());
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return database.flatMap(Engine::dataCheck);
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
        } else if (!Pods.ready(pod)) {
            return MemberState.ailing(Role.REPLICA, Pods.whyNotReady(pod));
        }
        boolean leads = !Set.of("learner", "logger", "arbiter").contains(role);
        return MemberState.healthy(Role.REPLICA)
                .ineligibleBecause(leads ? null : "is a " + role + ", which cannot lead");
    }

    @Override
    public Optional<String> handoverObstacle() {
        if (switchover().isPresent()) {
            return Optional.empty();
        }
        return database.isPresent()
                ? database.get().handoverObstacle()
                : Optional.of(definition.title() + " has no switchover");
    }

    @Override
    public boolean takesPoolers() {
        return database.map(Engine::takesPoolers).orElse(true);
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
                        () -> database.orElseThrow(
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
        database.ifPresent(engine -> engine.beforeStopping(site));
    }

    /** Joining and leaving, by contrast, are the definition's own actions, which KubeBlocks runs. */
    @Override
    public Optional<String> afterReplacing(Site site) {
        return database.flatMap(engine -> engine.afterReplacing(site));
    }

    @Override
    public void hastenReturn(Site site, List<String> members) {
        database.ifPresent(engine -> engine.hastenReturn(site, members));
    }

    @Override
    public Optional<String> whyNotDown(Site site, Component seen, List<String> going) {
        return database.map(engine -> engine.whyNotDown(site, seen, going))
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
                .filter(action -> database.filter(Engine::needsOwnHandover).isEmpty());
    }

    private boolean byJob() {
        return switchover().filter(JobSwitchover.class::isInstance).isPresent();
    }

    /** The engine that hands over where the definition cannot, or would lose writes. */
    private Optional<Engine> standIn() {
        return database.filter(engine -> switchover().isEmpty());
    }
}
