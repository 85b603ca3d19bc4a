package dev.dbops.engine.etcd;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import dev.dbops.engine.ContainerEngineKind;
import dev.dbops.engine.Storage;
import dev.dbops.engine.etcd.EtcdView.ListedMember;
import dev.dbops.engine.etcd.Membership.JoinMode;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The etcd engine. Raft loses no write when the leader changes, so a switchover is a single move-leader request. */
public final class Etcd implements Engine, Promoter, Scaler {
    private static final String NAME = "etcd";

    public static final EngineKind KIND = new ContainerEngineKind(
            NAME,
            Etcd::new,
            List.of(
                    container -> Invocation.of(container).stream().anyMatch(Etcd::isMember),
                    container -> container.getEnv().stream()
                            .anyMatch(env -> env.getName().matches("ETCD_(LISTEN_PEER_URLS|INITIAL_CLUSTER)")),
                    container -> Containers.imageName(container).equals("etcd")
                            && !Containers.commandLine(container)
                                    .matches("(?s).*(etcdctl|grpc-proxy|gateway|sleep).*")));

    private static final String DEFINITE_REFUSAL =
            "(?s).*etcdserver: (bad leader transferee|member not found|rpc not supported for learner).*";

    private final Container container;
    private final Etcdctl etcdctl;

    Etcd(Container container) {
        this.container = container;
        this.etcdctl = new Etcdctl(container);
    }

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return Optional.of(new EtcdRebuilder(etcdctl, container, this::view));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(new EtcdDataCheck(etcdctl));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(() -> List.of("etcd", "--version"));
    }

    @Override
    public Identity identity() {
        return new Identity(NAME, Topology.QUORUM, container.getName());
    }

    /** Returns no driver if the image has no shell, because dbops needs one to read etcd's settings from /proc. */
    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return running.stream().limit(1).allMatch(PodExec::hasShell)
                ? Optional.of(new EtcdSettings(etcdctl))
                : Optional.empty();
    }

    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return Disruption.whyNotDownInQuorum(seen, going);
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        EtcdView view = view(state);
        DatabaseState seen = new DatabaseState(
                view.reports(), view.doubts(), Map.of(), null, view.opens().orElse(null));
        if (state.pods().stream()
                .allMatch(pod -> Storage.outlivesPod(pod, container, etcdctl.inTemplate("data-dir")))) {
            return seen;
        }
        String why = "its data directory is not on a persistent volume";
        seen = seen.with(Limitation.VOLATILE_DATA, Optional.of(why));
        Optional<String> noSpare = Optional.of(why + ", and a member that restarts empty cannot rejoin etcd");
        return JoinMode.of(state, container) == JoinMode.BY_ITSELF
                ? seen
                : seen.with(Limitation.NO_SPARE_MEMBER, noSpare);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        return new EtcdSurvey(state, container, etcdctl).survey(seen);
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        Status candidate = Status.ask(state, state.requirePod(handover.to()), etcdctl);
        if (candidate.error() != null) {
            throw new IllegalStateException(candidate.name() + " has stopped responding");
        }
        PodShell.Result result = etcdctl.run(state, state.requirePod(handover.from()), "move-leader", candidate.id());
        if (!result.succeeded() && Etcdctl.lacksLogin(result)) {
            throw new PermanentFailure("etcd requires the root user for move-leader (" + Etcdctl.describeError(result)
                    + "). " + handover.from().name() + " is still the leader");
        } else if (!result.succeeded() && result.errors().matches(DEFINITE_REFUSAL)) {
            throw new PermanentFailure("etcd refuses to move its leader to " + candidate.name() + " ("
                    + Etcdctl.describeError(result) + "). " + handover.from().name() + " is still the leader");
        } else if (!result.succeeded() && !result.errors().contains("no leader endpoint given")) {
            throw new IllegalStateException("etcd did not move its leader: " + Etcdctl.describeError(result));
        }
    }

    /** Only the etcd leader accepts move-leader, so repeating the request on the old leader has no effect. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        int now = state.replicas();
        if (now == 0 || replicas == 0 || replicas == now) {
            return Optional.empty();
        } else if (state.workload().rollout() == Workload.ReplacedBy.BY_DEPLOYMENT) {
            return Obstacle.of(
                    "the pods of a Deployment have no stable names for etcd's member list, so dbops cannot add or remove members; run etcd in a StatefulSet");
        }
        return membership(state).obstacle(JoinMode.of(state, container), now, replicas);
    }

    @Override
    public void beforeScaling(ComponentState state, int from, int to) {
        int now = state.replicas();
        if (from == 0 || to == 0 || (now != from && now != to)) {
            return;
        }
        if (to < from) {
            membership(state).remove(to);
        } else if (JoinMode.of(state, container) == JoinMode.ONCE_ADDED) {
            membership(state).add(from);
        }
    }

    @Override
    public boolean removalBegun(ComponentState state, int replicas) {
        EtcdView view = view(state);
        List<String> removed = view.expected().stream().skip(replicas).toList();
        return view.leader().isPresent()
                && !removed.isEmpty()
                && removed.stream().map(view::findListed).allMatch(Optional::isEmpty);
    }

    @Override
    public Optional<Pending> afterScaling(ComponentState state) {
        return state.expected().size() < 2
                ? Optional.empty()
                : membership(state).promoteNewest();
    }

    @Override
    public void cleanUp(ComponentState state) {
        if (state.workload().rollout() == Workload.ReplacedBy.BY_DBOPS
                && JoinMode.of(state, container) == JoinMode.ONCE_ADDED) {
            membership(state).repair();
        }
    }

    private Membership membership(ComponentState state) {
        return new Membership(state, view(state), etcdctl);
    }

    private EtcdView view(ComponentState state) {
        List<Status> members = Parallel.map(state.running(container()), pod -> Status.ask(state, pod, etcdctl));
        Status leader = members.stream().filter(Status::isLeader).findFirst().orElse(null);
        List<ListedMember> memberList = leader == null ? List.of() : ListedMember.list(state, leader.pod(), etcdctl);
        return new EtcdView(members, memberList, state.expected());
    }

    /** Whether the command starts an etcd member, as opposed to a subcommand such as "etcd grpc-proxy". */
    private static boolean isMember(Invocation call) {
        return call.starts("etcd") && call.arguments().stream().limit(1).noneMatch(word -> word.matches("[a-z].*"));
    }
}
