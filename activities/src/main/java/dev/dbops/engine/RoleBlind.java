package dev.dbops.engine;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Blueprint;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Site;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * No engine: Ready is all that is known of a member.
 *
 * @param database the database that the container seems to run, though dbops cannot ask it; null for any other program
 * @param siblings the cluster's other workloads that seem to run the same one
 */
public record RoleBlind(String container, @Nullable String database, List<String> siblings) implements Engine {
    private static final List<String> SERVERS = List.of(
            "postgres",
            "redis-server",
            "valkey-server",
            "keydb-server",
            "mysqld",
            "mysqld_safe",
            "mariadbd",
            "mongod",
            "mongos");
    private static final Pattern IMAGES = Pattern.compile(
            "(crunchy-|percona-)?(postgres(ql)?(-repmgr)?|postgis|timescaledb.*|redis(-cluster)?|valkey(-cluster)?|keydb|mysql(-server)?|mariadb(-galera)?|mongo(db)?)|percona-(server|xtradb-cluster)(-mongodb)?");

    /** For a workload whose annotation says that it needs no engine. */
    public static RoleBlind byChoice(String container) {
        return new RoleBlind(container, null, List.of());
    }

    public static RoleBlind of(Blueprint component, List<Blueprint> cluster) {
        return of(
                component.pod(),
                cluster.stream().filter(other -> !other.equals(component)).toList());
    }

    public static RoleBlind of(PodSpec pod, List<Blueprint> others) {
        for (Container container : pod.getContainers()) {
            Optional<String> database = databaseIn(container);
            if (database.isPresent()) {
                return new RoleBlind(
                        container.getName(),
                        database.get(),
                        others.stream()
                                .filter(other -> other.pod().getContainers().stream()
                                        .map(RoleBlind::databaseIn)
                                        .anyMatch(database::equals))
                                .map(Blueprint::component)
                                .toList());
            }
        }
        return byChoice(pod.getContainers().get(0).getName());
    }

    @Override
    public Identity identity() {
        return new Identity(NONE, Topology.ROLE_BLIND, container);
    }

    /** The probe is the only word that an ordinary program has. A database that fails it may just be busy. */
    @Override
    public DatabaseState observe(Site site) {
        Map<String, MemberState> members = new HashMap<>();
        for (Pod pod : site.state().pods()) {
            MemberState unready = database == null
                    ? MemberState.down(Pods.whyNotReady(pod))
                    : MemberState.ailing(Role.UNKNOWN, Pods.whyNotReady(pod));
            members.put(Pods.name(pod), Pods.ready(pod) ? MemberState.healthy(Role.UNKNOWN) : unready);
        }
        return new DatabaseState(members, List.of());
    }

    /**
     * The reading of a {@link Presumed} engine that does not fit.
     *
     * @param why ends a sentence that begins with the component's name
     */
    public DatabaseState observeBecause(Site site, String why) {
        return new DatabaseState(
                observe(site).members(),
                List.of(),
                Map.of(Obstacle.NO_HANDOVER, site.component() + " " + why),
                Topology.ROLE_BLIND,
                null);
    }

    @Override
    public Survey survey(Site site, Component seen) {
        if (database == null) {
            return Survey.STATELESS;
        }
        boolean hasVolume =
                site.state().pods().stream().anyMatch(pod -> Storage.hasVolume(pod, Pods.container(pod, container)));
        List<Hazard> hazards = new ArrayList<>();
        if (seen.members().size() > 1 || !siblings.isEmpty()) {
            hazards.add(HazardCode.ROLE_BLIND.of(
                    seen.database()
                                    .obstacle(Obstacle.NO_HANDOVER)
                                    .orElse(seen.name() + " runs " + database
                                            + (siblings.isEmpty()
                                                    ? " in several pods"
                                                    : ", as does " + Names.list(siblings)))
                            + ", and dbops cannot tell which is primary",
                    "annotate " + seen.workload().title()
                            + " with dbops.dev/profile, or with dbops.dev/engine=none if its members are independent"));
        }
        if (!hasVolume) {
            hazards.add(HazardCode.UNCHECKED.of(
                    seen.name() + " runs " + database + " with no volume, so it is taken to be stateless",
                    "give it a persistent volume if its data matters"));
        }
        return Survey.of(hasVolume ? Storage.unsaved(site, container, pod -> List.of()) : Map.of(), hazards);
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        throw new PermanentFailure(site.component() + " no longer has an engine or a profile");
    }

    private static Optional<String> databaseIn(Container container) {
        return Optional.of(Blueprint.imageName(container))
                .filter(IMAGES.asMatchPredicate())
                .or(() -> SERVERS.stream()
                        .filter(server -> Blueprint.runs(container, server))
                        .findFirst());
    }
}
