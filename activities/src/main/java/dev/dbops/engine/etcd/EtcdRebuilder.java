package dev.dbops.engine.etcd;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.Storage;
import dev.dbops.engine.etcd.EtcdView.ListedMember;
import dev.dbops.engine.etcd.Membership.JoinMode;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rebuilds an etcd member by removing it and adding it again as a learner. Most pod templates only have flags to bootstrap a new cluster,
 * but etcd ignores those flags once it has a WAL. So dbops gives the member a new WAL that records the existing cluster.
 */
record EtcdRebuilder(Etcdctl etcdctl, Container container, Function<ComponentState, EtcdView> views)
        implements Rebuilder {
    private static final String REJOIN = Scripts.read(EtcdRebuilder.class, "rejoin.sh");
    private static final List<String> PEER_FILES = List.of("peer-cert-file", "peer-key-file", "peer-trusted-ca-file");

    @Override
    public String means() {
        return "removing the member from etcd and adding it again";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        ComponentState state = replica.state();
        if (!new PodExec(state, replica.primary(), container.getName()).hasShell()) {
            return Obstacle.of("its image has no shell, which dbops needs to delete its files");
        }
        List<String> directories = directories(replica);
        if (directories.size() > 1) {
            return Obstacle.of("it keeps its WAL in a separate directory (wal-dir), which dbops cannot recreate");
        }
        for (VolumeMount mount : container.getVolumeMounts()) {
            String path = mount.getMountPath().replaceAll("/+$", "");
            if (directories.stream().anyMatch(data -> path.matches(Pattern.quote(data) + "/member(/snap|/wal)?"))) {
                return Obstacle.of("another volume is mounted at " + path
                        + ", which dbops does not empty, so some of the old data would remain");
            }
        }
        EtcdView view = views.apply(state);
        return replica.debugContainer()
                .obstacle(directories)
                .or(() -> absentVoter(replica, view))
                .or(() -> joinsByItself(state) ? Optional.empty() : cannotBeAdded(replica, view, directories.get(0)));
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
        view.findListed(replica.name())
                .ifPresent(listed -> etcdctl.changeMember(
                        state, replica.primary(), replica.name(), "member", "remove", listed.id()));
        if (!joinsByItself(state)) {
            String url = peerUrl.orElseThrow();
            Pod informed = etcdctl.changeMember(
                    state,
                    replica.primary(),
                    replica.name(),
                    "member",
                    "add",
                    replica.name(),
                    "--learner",
                    "--peer-urls=" + url);
            String cluster = ListedMember.list(state, informed, etcdctl).stream()
                    .map(each -> (each.peerUrl().equals(url) ? replica.name() : each.id()) + "=" + each.peerUrl())
                    .collect(joining(",", "--initial-cluster=", ""));
            arguments.addAll(List.of("--name=" + replica.name(), "--initial-advertise-peer-urls=" + url, cluster));
            arguments.addAll(security);
        }
        debugContainer.start(REJOIN, arguments);
    }

    /** The pod must be replaced, because a removed member's etcd process may keep running with its old files open. */
    @Override
    public boolean needsNewPod() {
        return true;
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        EtcdView view = views.apply(state);
        ListedMember learner = view.findListed(member).orElse(null);
        if (learner == null || !learner.learner() || learner.name().isEmpty()) {
            return Optional.empty();
        }
        boolean promoted =
                etcdctl.run(state, primary, "member", "promote", learner.id()).succeeded();
        if (promoted || view.leader().isEmpty()) {
            return Optional.empty();
        }
        long total = view.leader().get().applied();
        return view.members().stream()
                .filter(status -> status.name().equals(member) && status.error() == null)
                .findFirst()
                .map(own ->
                        new CopyProgress("has applied " + own.applied() + " of " + total + " entries, as a learner"));
    }

    /** Blocks the rebuild while another member is down, because etcd would accept "member remove" and then refuse "member add". */
    private static Optional<Obstacle> absentVoter(Replica replica, EtcdView view) {
        return replica.seen().members().stream()
                .filter(other -> !other.replicating() && !other.name().equals(replica.name()))
                .flatMap(other -> view.findListed(other.name()).stream()
                        .map(listed -> "etcd cannot add a member while another is down, and " + other.condition()
                                + "; if that member needs a rebuild too, first run etcdctl member remove "
                                + listed.id()))
                .findFirst()
                .map(Obstacle::new);
    }

    private Optional<Obstacle> cannotBeAdded(Replica replica, EtcdView view, String directory) {
        Optional<String> url = peerUrl(replica, view);
        if (!Storage.outlivesPod(replica.pod(), container, Optional.of(directory))) {
            return Obstacle.of(
                    "its data is not on a persistent volume, and its template cannot join a running cluster, so its next pod would start empty and could not rejoin etcd");
        } else if (url.isEmpty()) {
            return Obstacle.of(
                    "etcd's peer URLs do not contain the pod names, so dbops cannot add this member back after removing it; replace it by hand, with 'etcdctl member remove' and 'etcdctl member add'");
        }
        return url.get().startsWith("https:") && peerSecurity(replica).isEmpty()
                ? Obstacle.of(
                        "its peer URL uses TLS, but dbops found no peer certificate (such as --peer-cert-file) in the etcd leader's flags or variables")
                : Optional.empty();
    }

    /** Returns the member's peer URL, or empty unless the URL uses the pod's name, because an IP address changes when the pod is replaced. */
    private static Optional<String> peerUrl(Replica replica, EtcdView view) {
        return view.findListed(replica.name())
                .or(() -> view.findListed(Pods.name(replica.primary())))
                .map(listed -> replica.ownFormOf(listed.peerUrl()))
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
        return JoinMode.of(state, container) == JoinMode.BY_ITSELF;
    }

    private List<String> directories(Replica replica) {
        return new EtcdSurvey(replica.state(), container, etcdctl)
                .directories(replica.primary()).stream().map(replica::ownFormOf).toList();
    }
}
