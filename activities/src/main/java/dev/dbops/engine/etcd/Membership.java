package dev.dbops.engine.etcd;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.TemplateText;
import dev.dbops.engine.etcd.EtcdView.ListedMember;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Keeps etcd's member list in sync with the pods. A new member is a learner until it has caught up, so one that never
 * starts does not affect the quorum.
 */
record Membership(ComponentState state, EtcdView view, Etcdctl etcdctl) {
    private static final int SMALLEST_FAULT_TOLERANT = 3;
    private static final String CANNOT_JOIN =
            "its pod template cannot join a running cluster (nothing in it sets initial-cluster-state to existing, or runs 'member add')";

    Optional<Obstacle> obstacle(JoinMode joining, int from, int to) {
        if (joining == JoinMode.NEVER && to > from) {
            return Obstacle.of(CANNOT_JOIN);
        } else if (joining == JoinMode.NOT_FROM_ONE && to > from) {
            return Obstacle.of(
                    "ETCD_INITIAL_CLUSTER does not list several members, so a new pod would bootstrap a second,"
                            + " empty cluster behind the same Service; raise the replica count in the chart's values instead, one at a time");
        } else if (joining == JoinMode.NEVER && to < SMALLEST_FAULT_TOLERANT) {
            return Obstacle.of(
                    "with fewer than 3 members etcd could not survive the loss of a member, and it could not be scaled out again, since "
                            + CANNOT_JOIN);
        } else if (view.leader().isEmpty()) {
            return Obstacle.of("etcd has no leader, so its membership cannot change");
        } else if (joining != JoinMode.ONCE_ADDED || to < from) {
            return Optional.empty();
        } else if (peerUrl(podName(from)).isEmpty()) {
            return Obstacle.of(
                    "etcd's peer URLs do not contain the pod names, so dbops cannot work out the peer URL of a new member");
        }
        for (int index = from; index < to; index++) {
            for (var volume : state.layout().volumes()) {
                String pvc = state.layout().claim(volume, podName(index));
                if (Lookup.find(state.api().persistentVolumeClaims(), state.namespace(), pvc)
                        .isPresent()) {
                    return Obstacle.of(
                            "the PVC " + pvc
                                    + " is left from an earlier member, and a removed member cannot rejoin etcd; delete the PVC first");
                }
            }
        }
        return Optional.empty();
    }

    void add(int index) {
        String pod = podName(index);
        Pod leader = leader();
        if (view.findListed(pod).isEmpty()) {
            String url = peerUrl(pod)
                    .orElseThrow(() -> new PermanentFailure("dbops cannot work out the etcd peer URL of " + pod
                            + " from the other members' URLs, so it cannot add that member"));
            etcdctl.changeMember(state, leader, pod, "member", "add", pod, "--learner", "--peer-urls=" + url);
        }
    }

    void remove(int index) {
        Pod leader = leader();
        view.findListed(podName(index))
                .ifPresent(
                        listed -> etcdctl.changeMember(state, leader, podName(index), "member", "remove", listed.id()));
    }

    /** Promotes the newest member from learner to voter, which etcd allows once it has caught up. */
    Optional<Pending> promoteNewest() {
        String pod = podName(view.expected().size() - 1);
        Pod leader = leader();
        ListedMember learner =
                view.findListed(pod).filter(ListedMember::learner).orElse(null);
        if (learner == null) {
            return Optional.empty();
        }
        boolean promoted =
                etcdctl.run(state, leader, "member", "promote", learner.id()).succeeded();
        String why = learner.name().isEmpty() ? " has not joined yet" : " is still catching up, as a learner";
        return promoted ? Optional.empty() : Pending.of(pod + why);
    }

    /** Cleans up after a scale-out whose workflow was terminated: removes a learner that never started, and promotes one that has caught up. */
    void repair() {
        if (view.leader().isPresent() && !view.expected().isEmpty()) {
            int next = view.expected().size();
            ListedMember listed = view.findListed(podName(next)).orElse(null);
            if (listed != null && listed.learner() && listed.name().isEmpty()) {
                remove(next);
            }
            promoteNewest();
        }
    }

    private Pod leader() {
        return view.leader()
                .orElseThrow(() -> new IllegalStateException("etcd has no leader"))
                .pod();
    }

    private String podName(int index) {
        return state.layout().member(index);
    }

    private Optional<String> peerUrl(String pod) {
        String model = Pods.name(leader());
        String url = view.findListed(model).map(ListedMember::peerUrl).orElse("");
        return url.contains("//" + model) ? Optional.of(url.replace("//" + model, "//" + pod)) : Optional.empty();
    }

    /** How a new etcd pod would join a running cluster, inferred from its command, its variables and the scripts that it mounts. */
    enum JoinMode {
        /** The pod's startup script runs "etcdctl member add" itself. */
        BY_ITSELF,
        /** The pod starts with initial-cluster-state=existing, so dbops must run "etcdctl member add" first. */
        ONCE_ADDED,
        /** The Bitnami chart was installed with one replica, so a new pod would bootstrap a second cluster instead of joining. */
        NOT_FROM_ONE,
        /** The pod can only bootstrap a new cluster, and cannot join an existing one. */
        NEVER;

        private static final Pattern ADDS = Pattern.compile("member\\s+add");
        private static final Pattern EXISTING = Pattern.compile("(?im)state\\w*[\"']?\\s*[=: ]\\s*[\"']?existing\\b");
        private static final Pattern BITNAMI = Pattern.compile("(?im)bitnami\\w*/etcd|^ETCD_ON_K8S=(yes|true|1)$");
        private static final Pattern SEVERAL_MEMBERS = Pattern.compile("(?m)^ETCD_INITIAL_CLUSTER=.*[,;]");

        static JoinMode of(ComponentState state, Container container) {
            return of(TemplateText.of(state, List.of(container), volume -> true));
        }

        static JoinMode of(String text) {
            String code = TemplateText.withoutComments(text);
            if (ADDS.matcher(code).find()) {
                return BY_ITSELF;
            } else if (BITNAMI.matcher(code).find()) {
                return SEVERAL_MEMBERS.matcher(code).find() ? BY_ITSELF : NOT_FROM_ONE;
            }
            return EXISTING.matcher(code).find() ? ONCE_ADDED : NEVER;
        }
    }
}
