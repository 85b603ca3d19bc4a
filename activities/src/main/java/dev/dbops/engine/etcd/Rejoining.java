package dev.dbops.engine.etcd;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The member is removed, and added again as a learner. Most templates can only found a cluster, and etcd heeds that only while
 * it has no log, so the member is given the beginning of one that says whom it has joined.
 */
record Rejoining(Etcdctl etcdctl, Container container, Function<ComponentState, EtcdView> views) implements Rebuilder {
    private static final String REJOIN = Scripts.read(Rejoining.class, "rejoin.sh");
    private static final List<String> PEER_FILES = List.of("peer-cert-file", "peer-key-file", "peer-trusted-ca-file");

    @Override
    public String means() {
        return "removing the member from etcd and adding it again";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        ComponentState state = replica.state();
        if (!state.shell()
                .run(replica.primary(), container.getName(), List.of("sh", "-c", "true"))
                .succeeded()) {
            return Obstacle.of("its image has no shell, in which to discard its files");
        }
        List<String> directories = directories(replica);
        if (directories.size() > 1) {
            return Obstacle.of("it keeps its log apart from its data (wal-dir), which dbops cannot make anew");
        }
        Optional<String> below = container.getVolumeMounts().stream()
                .map(mount -> mount.getMountPath().replaceAll("/+$", ""))
                .filter(path -> directories.stream()
                        .anyMatch(data -> path.matches(Pattern.quote(data) + "/member(/snap|/wal)?")))
                .findFirst();
        if (below.isPresent()) {
            return Obstacle.of("another volume is mounted at " + below.get() + ", which dbops does not enter");
        }
        EtcdView view = views.apply(state);
        return replica.debugContainer()
                .obstacle(directories)
                .or(() -> absentVoter(replica, view).map(Obstacle::new))
                .or(() -> joinsByItself(state)
                        ? Optional.empty()
                        : cannotBeAdded(replica, view, directories.get(0)).map(Obstacle::new));
    }

    @Override
    public void discard(Replica replica) {
        ComponentState state = replica.state();
        DebugContainer debugContainer = replica.debugContainer();
        EtcdView view = views.apply(state);
        List<String> arguments =
                new ArrayList<>(List.of(debugContainer.path(directories(replica).get(0))));
        Optional<String> peerUrl = peerUrl(replica, view);
        List<String> security = peerSecurity(replica);
        view.seatOf(replica.name())
                .ifPresent(seat -> etcdctl.require(state, replica.primary(), "member", "remove", seat.id()));
        if (!joinsByItself(state)) {
            String url = peerUrl.orElseThrow();
            etcdctl.require(
                    state, replica.primary(), "member", "add", replica.name(), "--learner", "--peer-urls=" + url);
            arguments.addAll(List.of(
                    "--name=" + replica.name(),
                    "--initial-advertise-peer-urls=" + url,
                    ListedMember.list(state, replica.primary(), etcdctl).stream()
                            .map(seat ->
                                    (seat.peerUrl().equals(url) ? replica.name() : seat.id()) + "=" + seat.peerUrl())
                            .collect(joining(",", "--initial-cluster=", ""))));
            arguments.addAll(security);
        }
        debugContainer.start(REJOIN, arguments);
    }

    /** The process of a removed member may linger, and still hold the files that were its own. */
    @Override
    public boolean needsNewPod() {
        return true;
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        EtcdView view = views.apply(state);
        Optional<ListedMember> learner = view.seatOf(member)
                .filter(seat -> seat.learner() && !seat.name().isEmpty());
        if (learner.isEmpty()
                || etcdctl.run(
                                state,
                                primary,
                                "member",
                                "promote",
                                learner.get().id())
                        .succeeded()) {
            return Optional.empty();
        }
        return view.members().stream()
                .filter(status -> status.name().equals(member) && status.silence() == null)
                .findFirst()
                .flatMap(own -> view.leader()
                        .map(leader ->
                                "has applied " + own.applied() + " of " + leader.applied() + " entries, as a learner"))
                .map(CopyProgress::new);
    }

    /** etcd would remove the member, and then refuse to add it. */
    private static Optional<String> absentVoter(Replica replica, EtcdView view) {
        return replica.seen().members().stream()
                .filter(other -> !other.replicating() && !other.name().equals(replica.name()))
                .flatMap(other -> view.seatOf(other.name()).stream()
                        .map(seat -> "etcd adds no member while another is out, and " + other.condition()
                                + "; if that one needs a rebuild too, first run etcdctl member remove " + seat.id()))
                .findFirst();
    }

    private Optional<String> cannotBeAdded(Replica replica, EtcdView view, String directory) {
        Optional<String> url = peerUrl(replica, view);
        if (!Storage.outlivesPod(replica.pod(), container, Optional.of(directory))) {
            return Optional.of("its data is on no persistent volume, and its template cannot join a running cluster");
        } else if (url.isEmpty()) {
            return Optional.of("the members' peer URLs do not contain their pods' names, so its own is unknown");
        }
        return url.get().startsWith("https:") && peerSecurity(replica).isEmpty()
                ? Optional.of("the leader's flags and variables name no certificate with which to reach its peers")
                : Optional.empty();
    }

    /** An address that is not a name would not hold for its next pod. */
    private static Optional<String> peerUrl(Replica replica, EtcdView view) {
        return view.seatOf(replica.name())
                .or(() -> view.seatOf(Pods.name(replica.primary())))
                .map(seat -> replica.ownFormOf(seat.peerUrl()))
                .filter(url -> url.contains("//" + replica.name()));
    }

    private List<String> peerSecurity(Replica replica) {
        Stream<String> files = PEER_FILES.stream()
                .flatMap(flag -> etcdctl.startedWith(replica.state(), replica.primary(), flag).stream()
                        .map(path ->
                                "--" + flag + "=" + replica.debugContainer().path(replica.ownFormOf(path))));
        Stream<String> automatic = etcdctl.startedWith(replica.state(), replica.primary(), "peer-auto-tls").stream()
                .filter(value -> !value.equals("false"))
                .map(value -> "--peer-auto-tls");
        return Stream.concat(files, automatic).toList();
    }

    private boolean joinsByItself(ComponentState state) {
        return Joining.of(state, container) == Joining.BY_ITSELF;
    }

    private List<String> directories(Replica replica) {
        return new EtcdSurvey(replica.state(), container, etcdctl)
                .directories(replica.primary()).stream().map(replica::ownFormOf).toList();
    }
}
