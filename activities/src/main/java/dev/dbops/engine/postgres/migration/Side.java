package dev.dbops.engine.postgres.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Member;
import dev.dbops.engine.FixedRoles;
import dev.dbops.engine.Probes;
import dev.dbops.engine.postgres.PostgresManager;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of a migration's two clusters, as just read.
 *
 * @param components the components that run PostgreSQL, starting with the one that has the primary
 */
record Side(
        ClusterRef ref,
        ManagedCluster managed,
        LiveComponent live,
        List<LiveComponent.Snapshot> components,
        Server primary,
        State state) {
    private static final String STATE = Sql.run("postgres", Sql.file("state")) + """
            { read -r guard <"$work/wal-guard" && grep -qs dbops-migrate "/proc/$guard/cmdline" && echo guarded; } 2>/dev/null || echo unguarded
            cat "$work/gave-up" 2>/dev/null || echo 0
            """;

    /**
     * The primary's own account, from state.sql.
     *
     * @param fence the fence's token, or null if the server takes writes
     * @param walGuarded whether wal-guard.sh runs in the pod
     * @param gaveUpAtKib how much WAL the slots kept when wal-guard.sh dropped them, or 0
     */
    record State(
            String system,
            int timeline,
            int version,
            int port,
            @Nullable String fence,
            List<String> databases,
            List<Slot> slots,
            List<Subscription> subscriptions,
            boolean walGuarded,
            long gaveUpAtKib) {}

    record Slot(String database, boolean lost, long lag, long kept) {}

    /** {@code worker} is the apply worker's process, or null if none runs. {@code errors} counts its failures, from version 15 on. */
    record Subscription(
            String database, String host, @Nullable Integer worker, long errors) {}

    /** Refuses a cluster that is no PostgreSQL, and throws a passing fault if it has no primary that answers. */
    static Side read(Clusters clusters, ClusterRef ref, String pairing) {
        ManagedCluster managed = clusters.find(ref);
        List<LiveComponent> postgres = postgresIn(clusters, ref, managed);
        List<LiveComponent.Snapshot> snapshots =
                new ArrayList<>(postgres.stream().map(LiveComponent::snapshot).toList());
        List<LiveComponent.Snapshot> leading = snapshots.stream()
                .filter(each -> each.component().anyMember(Member::leads))
                .toList();
        Optional<String> problem = snapshots.stream()
                .flatMap(each -> each.component().roleProblem().stream())
                .findFirst();
        if (leading.size() != 1 || problem.isPresent()) {
            throw new IllegalStateException(ref.name() + " has no single primary that answers"
                    + problem.map(why -> " (" + why + ")").orElse(""));
        }
        LiveComponent.Snapshot main = leading.get(0);
        LiveComponent live = postgres.get(snapshots.indexOf(main));
        snapshots.sort(Comparator.comparing(each -> !each.equals(main)));
        Server primary = new Server(
                main.state(),
                main.state().primaryPod(main.component()).orElseThrow(),
                main.component().database().container(),
                pairing);
        return new Side(ref, managed, live, snapshots, primary, ask(primary));
    }

    static Optional<Side> readIfAnswers(Clusters clusters, ClusterRef ref, String pairing) {
        return clusters.exists(ref) ? Probes.ifResponds(() -> read(clusters, ref, pairing)) : Optional.empty();
    }

    private static List<LiveComponent> postgresIn(Clusters clusters, ClusterRef ref, ManagedCluster managed) {
        List<LiveComponent> found = clusters.components(ref, managed).stream()
                .filter(each -> each.engine() instanceof PostgresManager
                        || (each.engine() instanceof FixedRoles
                                && each.engine().name().equals("postgresql")))
                .toList();
        if (found.isEmpty()) {
            throw new Refusal(
                    ref
                            + " is not a PostgreSQL that dbops can migrate: a standalone server, fixed replication, Patroni or CloudNativePG");
        }
        return found;
    }

    private static State ask(Server primary) {
        List<String> lines = primary.sh(STATE).lines().toList();
        ObjectNode state = primary.parse(lines.get(0), ObjectNode.class)
                .put("walGuarded", lines.get(1).equals("guarded"))
                .put("gaveUpAtKib", lines.get(2));
        return primary.parse(state.toString(), State.class);
    }

    /** Asks the same pod again. */
    Side refreshed() {
        return new Side(ref, managed, live, components, primary, ask(primary));
    }

    String name() {
        return ref.name();
    }

    boolean fenced() {
        return state.fence() != null;
    }

    LiveComponent.Snapshot snapshot() {
        return components.get(0);
    }

    Optional<PostgresManager> manager() {
        return Optional.of(live.engine())
                .filter(PostgresManager.class::isInstance)
                .map(PostgresManager.class::cast);
    }

    List<Pod> pods() {
        return components.stream().flatMap(each -> each.state().pods().stream()).toList();
    }

    /** Returns every member that answers, the primary included. */
    List<Server> servers() {
        return components.stream()
                .flatMap(each -> each.state().answering(each.component()).stream()
                        .map(pod -> new Server(
                                each.state(), pod, each.component().database().container(), primary.pairing())))
                .toList();
    }

    List<String> addresses() {
        return pods().stream()
                .map(pod -> pod.getStatus().getPodIP())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns why a member is not the primary or a replica that follows it, with any lag. */
    Optional<String> memberProblem() {
        return Member.firstProblem(components.stream()
                .flatMap(each -> each.component().membersWhere(member -> !member.replicating()).stream())
                .toList());
    }
}
