package dev.dbops.activities;

import static java.util.Objects.requireNonNull;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.DataSafety;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Managers;
import dev.dbops.platform.StopRecords;
import dev.dbops.scale.MemberNames;
import dev.dbops.scale.NamedMemberActivities;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent.NamedMembers;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.steps.WorkloadActivities.Size;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stops, starts, scales and updates components, by patching their workloads or, under an operator, the custom resource that controls them. */
public record LiveWorkloadActivities(Clusters clusters) implements WorkloadActivities, NamedMemberActivities {

    @Override
    public void stop(ClusterRef cluster, List<String> components, @Nullable List<String> accepted) {
        ManagedCluster found = clusters.find(cluster);
        List<LiveComponent> stopping = clusters.components(cluster, found).stream()
                .filter(live -> components.contains(live.managed().name()))
                .toList();
        boolean mayLose = accepted != null && accepted.contains(HazardCode.DATA_LOSS.code());
        Map<String, StopRecord> records = new HashMap<>();
        List<Runnable> preStopHooks = new ArrayList<>();
        for (LiveComponent live : stopping) {
            LiveComponent.Snapshot snapshot = live.snapshot();
            preStopHooks.add(() -> live.engine().restartHooks().beforeStopping(snapshot.state()));
            if (snapshot.component().workload().replicas() > 0) {
                records.put(live.managed().name(), checkAndRecord(live, snapshot, mayLose));
            }
        }
        preStopHooks.forEach(Runnable::run);
        found.stop(components, records);
    }

    private static StopRecord checkAndRecord(LiveComponent live, LiveComponent.Snapshot snapshot, boolean mayLose) {
        Optional<Hazard> loss = DataSafety.ofStopping(live.survey(snapshot));
        if (loss.isPresent() && !mayLose) {
            throw new PermanentFailure(loss.get().explain());
        }
        List<String> pvcs = snapshot.state().pods().stream()
                .flatMap(pod -> Pods.pvcNames(pod.getSpec()).stream())
                .distinct()
                .toList();
        boolean checksData = loss.isEmpty() && snapshot.component().database().checksData();
        String run = requireNonNull(Heartbeat.info().getWorkflowId());
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        String primary = snapshot.component().primary().map(Member::name).orElse(null);
        List<DataPosition> positions = checksData ? positions(live, snapshot, mayLose) : List.of();
        return new StopRecord(run, now, primary, pvcs, loss.isPresent(), positions);
    }

    /** Returns the data positions (such as LSNs) that the next start must verify. Keeps an earlier stop's unverified ones, unless loss is accepted. */
    private static List<DataPosition> positions(LiveComponent live, LiveComponent.Snapshot snapshot, boolean mayLose) {
        List<DataPosition> earlier = StopRecords.positions(snapshot.state());
        DataCheck check = live.engine().dataCheck().orElse(null);
        if (check == null) {
            return earlier;
        }
        boolean superseded = mayLose
                || earlier.isEmpty()
                || check.compare(snapshot.state(), snapshot.component(), earlier) instanceof DataCheck.Intact;
        List<DataPosition> now = superseded ? check.positions(snapshot.state(), snapshot.component()) : List.of();
        return now.isEmpty() ? earlier : now;
    }

    @Override
    public void awaitStopped(Scope scope) {
        awaitPods(clusters.component(scope), scope, 0);
    }

    @Override
    public void start(ClusterRef cluster, List<Size> sizes) {
        clusters.find(cluster).start(sizes);
    }

    @Override
    public void forgetStop(ClusterRef cluster, List<String> components) {
        clusters.find(cluster).forgetStop(components);
    }

    @Override
    public @Nullable String scalingObstacle(Scope scope, int replicas) {
        LiveComponent live = clusters.component(scope);
        return live.managed()
                .scalingObstacle(replicas)
                .or(() -> live.engine().scaler().scalingObstacle(live.read(), replicas))
                .map(Obstacle::reason)
                .orElse(null);
    }

    @Override
    public void requireServiceVersion(Scope scope, String version) {
        List<String> choices = clusters.component(scope).managed().serviceVersions();
        if (!choices.contains(version)) {
            throw new Refusal(
                    scope.component() + " has no version " + version + "; choose from " + Names.list(choices));
        }
    }

    @Override
    public void requireAcceptable(Scope scope, TemplateValue value) {
        clusters.component(scope).managed().templateObstacle(value).ifPresent(obstacle -> {
            throw new Refusal("cannot give " + scope.component() + " " + value.describe() + ": " + obstacle);
        });
    }

    @Override
    public void setReplicas(Scope scope, int from, int to) {
        LiveComponent live = clusters.component(scope);
        ComponentState state = to > from ? live.read() : awaitSafeToRemove(scope, live, to);
        live.engine().scaler().beforeScaling(state, from, to);
        live.managed().setReplicas(from, to);
    }

    private static ComponentState awaitSafeToRemove(Scope scope, LiveComponent live, int to) {
        return live.await("it to be safe to remove a member", scope.limit(), snapshot -> {
            Optional<Pending> unsafe =
                    whyNotRemove(scope, live, snapshot, to, snapshot.component().leaving(to));
            boolean begun = unsafe.isPresent() && live.engine().scaler().removalBegun(snapshot.state(), to);
            return begun ? Finding.found(snapshot.state()) : Finding.unless(unsafe, snapshot.state());
        });
    }

    @Override
    public boolean removalBegun(Scope scope, int replicas) {
        LiveComponent live = clusters.component(scope);
        return live.engine().scaler().removalBegun(live.read(), replicas);
    }

    @Override
    public void awaitReplicas(Scope scope, int replicas) {
        LiveComponent live = clusters.component(scope);
        awaitPods(live, scope, replicas);
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        live.waitFor("the database's list of members to match its pods", scope.limit())
                .until(() -> {
                    Optional<Pending> pending = live.engine().scaler().afterScaling(live.read());
                    if (pending.isPresent()) {
                        LiveComponent.Snapshot snapshot = live.snapshot();
                        List<Member> members = snapshot.component().members();
                        failures.check(
                                snapshot.state(), members.subList(Math.max(0, members.size() - 1), members.size()));
                    }
                    return Finding.unless(pending);
                });
    }

    @Override
    public void changeTemplate(Scope scope, TemplateValue from, TemplateValue to, TemplateValue fallback) {
        LiveComponent live = clusters.component(scope);
        live.managed().changeTemplate(from, to, fallback);
        // Wait for the workload's controller to observe the change. Until then, a new pod would still be created from
        // the old template.
        live.waitFor("the controller to observe the new template", scope.limit())
                .until(() -> {
                    Workload workload = live.read().workload();
                    String pending = workload.rollout() == Workload.ReplacedBy.BY_DBOPS ? workload.pending() : null;
                    return pending == null ? Finding.found(true) : Finding.notYet(pending);
                });
    }

    @Override
    public void releaseRollout(Scope scope) {
        clusters.component(scope).managed().releaseRollout();
    }

    @Override
    public void markRestart(Scope scope, @Nullable String mark) {
        clusters.component(scope).managed().markRestart(mark);
    }

    private static Optional<Pending> whyNotRemove(
            Scope scope, LiveComponent live, LiveComponent.Snapshot snapshot, int replicas, List<String> leaving) {
        Component component = snapshot.component();
        if (component.workload().replicas() == replicas || leaving.isEmpty()) {
            return Optional.empty();
        }
        Member primary = component.primary().orElse(null);
        if (primary != null && replicas > 0 && leaving.contains(primary.name())) {
            throw new PermanentFailure(primary.name()
                    + " has become primary, so it is not removed; scale again, and dbops will switch over first");
        }
        boolean dataStays = DataSafety.primaryStays(component, leaving) || scope.accepts(HazardCode.DATA_LOSS);
        Optional<Pending> unsafe = live.engine().whyNotDown(snapshot.state(), component, leaving);
        return unsafe.isPresent() || dataStays
                ? unsafe
                : DataSafety.ofRemoving(live.survey(snapshot), leaving).map(loss -> new Pending(loss.explain()));
    }

    /** Waits for the pod count. Fails if someone else resets spec.replicas, because setting it again would only fight their controller. */
    private static void awaitPods(LiveComponent live, Scope scope, int replicas) {
        StartupFailures failures = new StartupFailures(scope, live.engine().container());
        String awaited = scope.component() + " to have " + replicas + " pods";
        live.waitFor(awaited, scope.limit()).until(() -> {
            ComponentState state = live.read();
            if (state.replicas() != replicas) {
                throw new PermanentFailure(Managers.ofReplicas(state.resource()) + " has set "
                        + state.workload().title() + " back to " + state.replicas()
                        + " replicas; change the replica count in that tool, or suspend the tool first");
            }
            Optional<String> refused = failures.checkCreation(state, state.expected());
            List<String> pods = Pods.names(state.pods());
            if (pods.size() != replicas) {
                return Finding.notYet(refused.orElse("its pods are " + Names.list(pods)));
            }
            String pending = state.workload().pending();
            return pending == null ? Finding.found(true) : Finding.notYet(pending);
        });
    }

    @Override
    public MemberNames readRoster(Scope scope) {
        ManagedCluster cluster = clusters.find(scope.cluster());
        return cluster.component(scope.component())
                .namedMembers()
                .orElseThrow(() -> new Refusal(scope.cluster().name() + " is run by " + cluster.platform()
                        + ", where dbops cannot choose which member leaves; use --replicas"))
                .read();
    }

    @Override
    public void takeOffline(Scope scope, String member, int from) {
        LiveComponent live = clusters.component(scope);
        live.await("it to be safe to remove " + member, scope.limit(), snapshot -> {
            if (!snapshot.state().expected().contains(member)) {
                return Finding.found(true);
            }
            return Finding.unless(whyNotRemove(scope, live, snapshot, from - 1, List.of(member)));
        });
        namedMembers(live).takeOffline(member, from);
    }

    @Override
    public void bringOnline(Scope scope, String member, int from) {
        namedMembers(clusters.component(scope)).bringOnline(member, from);
    }

    private static NamedMembers namedMembers(LiveComponent live) {
        String message = "the members of " + live.managed().name() + " can no longer be chosen by name";
        return live.managed().namedMembers().orElseThrow(() -> new PermanentFailure(message));
    }
}
