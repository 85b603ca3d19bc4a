package dev.dbops.engine;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.component.Profile;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Poolable;
import dev.dbops.spi.Promoter;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The engine for a database that the dbops.dev/profile annotation describes. It reads roles from a pod label, and switches over by running
 * the user's Job. dbops cannot measure lag here, so that Job must wait for the candidate to catch up.
 */
public record ProfileEngine(Profile profile, String container) implements Engine, Promoter, Poolable {
    @Override
    public Identity identity() {
        return new Identity("profile", Topology.PRIMARY_AND_REPLICAS, container);
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        Map<String, MemberState> members = new HashMap<>();
        state.running(container).forEach(pod -> members.put(Pods.name(pod), report(pod)));
        return new DatabaseState(members, List.of());
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        return Survey.of(Storage.unsaved(state, container, pod -> List.of()), List.of());
    }

    @Override
    public Optional<Obstacle> handoverObstacle() {
        return profile.switchover() == null
                ? Obstacle.of(
                        "its dbops.dev/profile annotation has no 'switchover' field, which gives the image and command that move the primary")
                : Optional.empty();
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        Profile.Switchover switchover = profile.switchover();
        if (switchover == null) {
            throw new PermanentFailure("the dbops.dev/profile annotation of " + state.component()
                    + " no longer has a switchover field, so dbops cannot move the primary; restore that field");
        }
        Pod primary = state.requirePod(handover.from());
        List<EnvVar> env = new ArrayList<>(identity("PRIMARY", primary, state));
        env.addAll(identity("CANDIDATE", state.requirePod(handover.to()), state));
        new CommandJob(state)
                .start(key, JobPods.beside(primary, container, switchover.image(), switchover.command(), env), limit);
    }

    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void followHandover(ComponentState state, String key, Duration limit) {
        new CommandJob(state).follow(key, limit);
    }

    @Override
    public void cleanUp(ComponentState state) {
        new CommandJob(state).removeAll();
    }

    private MemberState report(Pod pod) {
        String label = requireNonNull(profile.roleLabel());
        Optional<String> role = Pods.label(pod, label).filter(value -> !value.isEmpty());
        if (role.isEmpty()) {
            return MemberState.unresponsive("has no label " + label);
        } else if (role.get().equals(profile.primaryRole())) {
            return MemberState.healthy(Role.PRIMARY);
        }
        return Pods.ready(pod)
                ? MemberState.healthy(Role.REPLICA)
                : MemberState.unhealthy(Role.REPLICA, Pods.whyNotReady(pod));
    }

    private static List<EnvVar> identity(String part, Pod pod, ComponentState state) {
        String address = pod.getStatus().getPodIP();
        String service = state.service();
        // Omit the cluster domain, which varies; the pod's DNS search path completes the name.
        String dnsName = service == null || service.isEmpty()
                ? address
                : Pods.name(pod) + "." + service + "." + state.namespace() + ".svc";
        return List.of(
                new EnvVar("DBOPS_" + part + "_NAME", Pods.name(pod), null),
                new EnvVar("DBOPS_" + part + "_IP", address, null),
                new EnvVar("DBOPS_" + part + "_FQDN", dnsName, null));
    }
}
