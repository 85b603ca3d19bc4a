package dev.dbops.cluster;

import dev.dbops.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Snapshots for tests. */
public final class Examples {
    private Examples() {}

    public static Member member(int ordinal, Role role, Health health) {
        return new Member(
                "db-" + ordinal,
                "uid-" + ordinal,
                health != Health.DOWN,
                role,
                health,
                health == Health.HEALTHY ? null : "is " + health,
                false,
                null,
                false,
                role == Role.REPLICA ? Lag.Unit.BYTES.of(0) : null,
                null,
                null,
                null);
    }

    /** One member for each health, of which the one at that ordinal leads unless it is down. */
    public static Component component(int primary, List<Health> healths, Workload.Trait... traits) {
        List<Member> members = IntStream.range(0, healths.size())
                .mapToObj(ordinal -> member(
                        ordinal,
                        healths.get(ordinal) == Health.DOWN
                                ? Role.UNKNOWN
                                : ordinal == primary ? Role.PRIMARY : Role.REPLICA,
                        healths.get(ordinal)))
                .toList();
        Template template = new Template(
                List.of(new Template.ContainerSpec("db", "db:1", new Resources(Map.of(), Map.of()))), null, List.of());
        Workload workload = new Workload(
                "StatefulSet db",
                Workload.ReplacedBy.BY_DBOPS,
                Set.of(traits),
                members.size(),
                null,
                template,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
        return new Component("db", workload, database(Topology.PRIMARY_AND_REPLICAS, List.of()), members);
    }

    public static Component healthy(int primary, int size, Workload.Trait... traits) {
        return component(primary, Collections.nCopies(size, Health.HEALTHY), traits);
    }

    public static Component with(Component component, Topology topology, String... doubts) {
        return new Component(
                component.name(), component.workload(), database(topology, List.of(doubts)), component.members());
    }

    public static Cluster cluster(Component component) {
        return new Cluster(
                new ClusterRef("default", "db"),
                "",
                "",
                Availability.running(),
                List.of(component),
                List.of(),
                List.of(),
                false,
                List.of(),
                List.of(),
                List.of());
    }

    public static Plan checkedForHazards(Plan plan, Component component) {
        return plan.checkedForHazards(cluster(component), List.of());
    }

    private static Database database(Topology topology, List<String> doubts) {
        return new Database("test", topology, "db", doubts, Map.of(), null, false, false, false, false, null, null);
    }
}
