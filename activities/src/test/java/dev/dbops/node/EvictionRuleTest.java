package dev.dbops.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionRuleTest {
    /** Each member is its node's letter and its health. The first is the primary, and the node a is being drained if "cordoned" says so. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a HEALTHY, a HEALTHY, b HEALTHY | 0 |            | switch to db-2
            a HEALTHY, b LAGGING            | 0 |            | delay
            a HEALTHY, b DOWN               | 0 | in transit | delay
            a HEALTHY, b DOWN               | 0 | just begun | delay
            a HEALTHY, b AILING             | 0 | just begun | delay
            a HEALTHY, b DOWN               | 0 |            | allow
            a HEALTHY, b HEALTHY            | 0 | ineligible | allow
            a HEALTHY, b HEALTHY            | 0 | ineligible for now | delay
            a HEALTHY                       | 0 |            | allow
            a HEALTHY                       | 0 | Deployment | restart
            a DOWN                          | 0 |            | allow
            a DOWN                          | 0 | Deployment | restart
            a DOWN                          | 0 | outdated Deployment | delay
            a HEALTHY, a DOWN               | 1 | outdated Deployment | allow
            a HEALTHY                       | 0 | stuck Deployment | allow
            a HEALTHY                       | 0 | outdated Deployment | delay
            a HEALTHY                       | 0 | stuck outdated Deployment | delay
            a HEALTHY, a HEALTHY            | 0 | just begun | delay
            a HEALTHY, a HEALTHY            | 0 | cordoned   | delay
            a HEALTHY, a HEALTHY            | 0 |            | switch to db-1
            a HEALTHY, a HEALTHY            | 1 | cordoned   | allow
            a HEALTHY, a HEALTHY            | 1 | stuck      | delay
            a HEALTHY, a HEALTHY, b HEALTHY | 1 | stuck      | allow
            a HEALTHY, a HEALTHY, b HEALTHY | 1 |            | allow
            a HEALTHY, a HEALTHY, b DOWN    | 1 |            | delay
            a HEALTHY, a HEALTHY, b DOWN    | 2 |            | allow
            """)
    void anEvictionWaitsOnlyForWhatCanHappen(String layout, int evicted, String circumstance, String expected) {
        String circumstances = String.valueOf(circumstance);
        List<Member> members = new ArrayList<>();
        for (String each : layout.split(", ", -1)) {
            Health health = Health.valueOf(each.substring(2));
            members.add(new Member(
                    "db-" + members.size(),
                    "uid",
                    health != Health.DOWN,
                    members.isEmpty() ? Role.PRIMARY : Role.REPLICA,
                    health,
                    null,
                    false,
                    circumstances.contains("ineligible") ? "is asynchronous" : null,
                    members.isEmpty() && circumstances.contains("outdated"),
                    Lag.Unit.BYTES.of(health == Health.LAGGING ? 1L << 30 : 0),
                    each.substring(0, 1),
                    null,
                    null));
        }
        Workload workload = new Workload(
                "StatefulSet db",
                null,
                circumstances.contains("Deployment") ? Set.of(Workload.Trait.EXCLUSIVE_VOLUME) : Set.of(),
                members.size(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
        Database database = new Database(
                "patroni",
                Topology.PRIMARY_AND_REPLICAS,
                "db",
                List.of(),
                Map.of(),
                null,
                false,
                false,
                false,
                false,
                null,
                null);
        Component component = new Component("db", workload, database, members);

        EvictionRule.Verdict verdict = EvictionRule.judge(
                component,
                members.get(evicted),
                Disruption.whyNotDown(component, List.of("db-" + evicted)),
                new EvictionRule.Circumstances(
                        Map.of("db-1", Duration.ofSeconds("just begun".equals(circumstance) ? 59 : 60)),
                        "in transit".equals(circumstance) ? Set.of("db-1") : Set.of(),
                        circumstances.contains("for now") ? Set.of("db-1") : Set.of(),
                        "cordoned".equals(circumstance) || "stuck".equals(circumstance) ? Set.of("a") : Set.of(),
                        "just begun".equals(circumstance),
                        Pending.of("would stay Pending").filter(any -> circumstances.contains("stuck"))));

        assertThat(
                        verdict instanceof EvictionRule.SwitchOver move
                                ? "switch to " + move.candidate().name()
                                : verdict.getClass().getSimpleName().toLowerCase(Locale.ROOT))
                .isEqualTo(expected);
    }
}
