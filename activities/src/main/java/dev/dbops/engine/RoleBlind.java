package dev.dbops.engine;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Invocation;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.UnmanagedServer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fallback engine, which cannot tell primary from replica. It uses pod readiness as health, and by default assumes that pods hold data.
 *
 * @param database the database that the container seems to run; null for any other program
 * @param siblings the cluster's other workloads that seem to run the same database
 * @param independent whether the annotation dbops.dev/engine=none declares that the pods do not depend on each other
 * @param server the checks for data loss and version that work on this database without knowing its primary
 */
public record RoleBlind(
        String container,
        @Nullable KnownDatabase database,
        List<ComponentSpec> siblings,
        boolean independent,
        @Nullable UnmanagedServer server)
        implements Engine, Scaler {

    /** Returns the engine for a workload that is known not to be a database. */
    public static RoleBlind byChoice(String container) {
        return new RoleBlind(container, null, List.of(), true, null);
    }

    public static RoleBlind of(ComponentSpec component, List<ComponentSpec> cluster) {
        return of(
                component.pod(),
                cluster.stream().filter(other -> !other.equals(component)).toList());
    }

    public static RoleBlind of(PodSpec pod, List<ComponentSpec> others) {
        for (Container container : pod.getContainers()) {
            Optional<KnownDatabase> database = KnownDatabase.in(container);
            if (database.isPresent()) {
                Predicate<Container> same = each -> KnownDatabase.in(each).equals(database);
                List<ComponentSpec> siblings = others.stream()
                        .filter(other -> other.pod().getContainers().stream().anyMatch(same))
                        .toList();
                return new RoleBlind(container.getName(), database.get(), siblings, false, null);
            }
        }
        return new RoleBlind(pod.getContainers().get(0).getName(), null, List.of(), false, null);
    }

    /** Whether the pod has been Ready for so long that, if no database server is running in it yet, none is going to start. */
    public static boolean pastStartup(Pod pod) {
        return Pods.readyFor(pod, Duration.ofMinutes(2));
    }

    public RoleBlind withIndependentMembers() {
        return new RoleBlind(container, database, siblings, true, server);
    }

    public RoleBlind askedThrough(UnmanagedServer asked) {
        return new RoleBlind(container, database, siblings, independent, asked);
    }

    @Override
    public Identity identity() {
        return new Identity(Engine.NONE, Topology.ROLE_BLIND, container);
    }

    @Override
    public boolean holdsState(ComponentState state) {
        return !Storage.declaredStateless(state.resource())
                && (database != null
                        || state.resource() instanceof StatefulSet
                        || !state.layout().volumes().isEmpty()
                        || Storage.hasDataVolume(state.podSpec()));
    }

    /** Reports health from pod readiness. An unready pod counts as down, unless it runs a database, which may just be busy. */
    @Override
    public DatabaseState observe(ComponentState state) {
        Map<String, MemberState> members = new HashMap<>();
        for (Pod pod : state.pods()) {
            MemberState unready = database == null
                    ? MemberState.down(Pods.whyNotReady(pod))
                    : MemberState.unhealthy(Role.UNKNOWN, Pods.whyNotReady(pod));
            members.put(Pods.name(pod), Pods.ready(pod) ? MemberState.healthy(Role.UNKNOWN) : unready);
        }
        return new DatabaseState(
                members, List.of(), Map.of(), null, opens(state).orElse(null));
    }

    Optional<Versions> opens(ComponentState state) {
        return Optional.ofNullable(server).flatMap(asked -> asked.opens(state));
    }

    /**
     * Returns readiness-only state on behalf of an engine that does not support the way in which these servers replicate.
     *
     * @param why the reason, printed after the component's name, such as "runs a Galera cluster"
     */
    public DatabaseState observeAsFallback(ComponentState state, String why, Optional<Versions> opens) {
        Map<Limitation, String> limitations = Map.of(Limitation.NO_HANDOVER, state.component() + " " + why);
        return new DatabaseState(
                observe(state).members(), List.of(), limitations, Topology.ROLE_BLIND, opens.orElse(null));
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        if (!holdsState(state)) {
            return Survey.STATELESS;
        }
        Survey survey = Survey.of(unsaved(state), List.of())
                .plusMemberHazards(server == null ? List.of() : server.memberHazards(state));
        boolean several = seen.members().size() > 1 || !siblings.isEmpty();
        if (independent || !several) {
            return survey;
        } else if (database != null && database.hasPrimary()) {
            String where = siblings.isEmpty()
                    ? " in several pods"
                    : ", as does "
                            + Names.list(siblings.stream()
                                    .map(ComponentSpec::component)
                                    .toList());
            String cause = seen.database()
                    .limitation(Limitation.NO_HANDOVER)
                    .orElse(seen.name() + " runs " + database + where);
            return survey.plusHazards(List.of(roleBlind(seen, cause + ", and dbops cannot tell which is primary")));
        }
        Hazard shards = roleBlind(
                seen,
                seen.name() + " runs " + (database == null ? "a program that dbops does not know" : database)
                        + ", so a member that leaves may have the only copy of some data, or be needed for a quorum");
        // Skip a Deployment that runs no known database: its pods are interchangeable, so none has unique data.
        return survey.plusMemberHazards(seen.memberNames().stream()
                .filter(member -> database != null || !(state.resource() instanceof Deployment))
                .map(member -> new Survey.MemberHazard(member, Survey.Event.REMOVAL, shards))
                .toList());
    }

    private Map<String, String> unsaved(ComponentState state) {
        Map<String, String> unsaved = new TreeMap<>(unsavedByMainContainer(state));
        for (Container other : state.podSpec().getContainers()) {
            if (!other.getName().equals(container) && startsServer(other)) {
                Storage.unsaved(state, other.getName(), pod -> List.of())
                        .forEach((pod, why) -> unsaved.putIfAbsent(
                                pod, "also runs a database in its container " + other.getName() + ", which " + why));
            }
        }
        return unsaved;
    }

    /** Whether the container starts a database server. Checks the command, not the image, because sidecars often use the database's image. */
    private static boolean startsServer(Container container) {
        KnownDatabase known = KnownDatabase.in(container).orElse(null);
        Stream<String> arguments = Invocation.of(container).stream().flatMap(call -> call.arguments().stream());
        return known != null && known.isStartedBy(container) && arguments.noneMatch("--sentinel"::equals);
    }

    private Map<String, String> unsavedByMainContainer(ComponentState state) {
        if (server != null) {
            return server.unsaved(state);
        }
        return database == null ? Storage.unsavedByUnknown(state) : Storage.unsaved(state, container, pod -> List.of());
    }

    private static Hazard roleBlind(Component seen, String message) {
        return HazardCode.ROLE_BLIND.of(
                message,
                "annotate " + seen.workload().title()
                        + " with dbops.dev/profile to tell dbops how to find the primary, or with dbops.dev/engine=none if its members are independent");
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        boolean shared = database != null
                && holdsState(state)
                && replicas > Math.max(1, state.replicas())
                && state.layout().volumes().isEmpty()
                && Storage.sharesVolume(state.podSpec());
        String why =
                "its pods all mount the same volume, and two servers of " + database + " must never share a directory";
        return shared ? Obstacle.of(why) : Optional.empty();
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.ofNullable(server);
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.ofNullable(server).flatMap(UnmanagedServer::imageCheck);
    }
}
