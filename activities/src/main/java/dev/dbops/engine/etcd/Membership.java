package dev.dbops.engine.etcd;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Keeps etcd's member list in step with the pods. A new member is a learner until it has caught up, so one that never
 * starts costs the quorum nothing.
 */
record Membership(ComponentState state, EtcdView view, Etcdctl etcdctl) {
    private static final int SMALLEST_FAULT_TOLERANT = 3;
    private static final String CANNOT_JOIN =
            "its pod template cannot join a running cluster (nothing in it sets initial-cluster-state to existing, or runs 'member add')";

    Optional<String> obstacle(Joining joining, int from, int to) {
        if (joining == Joining.NEVER && to > from) {
            return Optional.of(CANNOT_JOIN);
        } else if (joining == Joining.NOT_FROM_ONE && to > from) {
            return Optional.of(
                    "ETCD_INITIAL_CLUSTER does not name several members, so a new pod would found a second,"
                            + " empty cluster behind the same Service; raise the count in the chart's values instead, by one at a time");
        } else if (joining == Joining.NEVER && to < SMALLEST_FAULT_TOLERANT) {
            return Optional.of(
                    "it would survive the loss of no member, and could not grow again, since " + CANNOT_JOIN);
        } else if (view.leader().isEmpty()) {
            return Optional.of("etcd has no leader, so its membership cannot change");
        } else if (joining != Joining.ONCE_ADDED || to < from) {
            return Optional.empty();
        }
        return peerUrl(podName(from)).isEmpty()
                ? Optional.of("the members' peer URLs do not contain their pods' names, so a new member's is unknown")
                : IntStream.range(from, to)
                        .boxed()
                        .flatMap(index -> staleClaim(podName(index)).stream())
                        .findFirst();
    }

    void add(int index) {
        String pod = podName(index);
        Pod leader = leader();
        if (view.seatOf(pod).isEmpty()) {
            String url = peerUrl(pod).orElseThrow(() -> new PermanentFailure("the peer URL of " + pod + " is unknown"));
            etcdctl.require(state, leader, "member", "add", pod, "--learner", "--peer-urls=" + url);
        }
    }

    void remove(int index) {
        Pod leader = leader();
        view.seatOf(podName(index)).ifPresent(seat -> etcdctl.require(state, leader, "member", "remove", seat.id()));
    }

    /** Gives the newest member its vote, which etcd allows once it has caught up. Returns why not yet. */
    Optional<String> promoteNewest() {
        String pod = podName(view.expected().size() - 1);
        Pod leader = leader();
        return view.seatOf(pod)
                .filter(ListedMember::learner)
                .filter(seat -> !etcdctl.run(state, leader, "member", "promote", seat.id())
                        .succeeded())
                .map(seat ->
                        pod + (seat.name().isEmpty() ? " has not joined yet" : " is still catching up, as a learner"));
    }

    /** Settles a scale out that was terminated half-way. */
    void repair() {
        if (view.leader().isPresent() && !view.expected().isEmpty()) {
            int next = view.expected().size();
            if (view.seatOf(podName(next))
                    .filter(seat -> seat.learner() && seat.name().isEmpty())
                    .isPresent()) {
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
        return view.seatOf(model)
                .map(ListedMember::peerUrl)
                .filter(url -> url.contains("//" + model))
                .map(url -> url.replace("//" + model, "//" + pod));
    }

    private Optional<String> staleClaim(String pod) {
        return state.layout().volumes().stream()
                .map(volume -> state.layout().claim(volume, pod))
                .filter(claim -> Lookup.find(state.api().persistentVolumeClaims(), state.namespace(), claim)
                        .isPresent())
                .map(claim ->
                        "the volume claim " + claim + " is left from an earlier member, and etcd does not take back"
                                + " one that was removed; delete the claim first")
                .findFirst();
    }
}
