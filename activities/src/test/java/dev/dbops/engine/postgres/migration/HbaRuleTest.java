package dev.dbops.engine.postgres.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HbaRuleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host      | all         | all      | true
            hostssl   | all         | all      | false
            hostnossl | shop        | app      | true
            host      | replication | all      | false
            host      | sameuser    | all      | false
            host      | all         | +readers | true
            host      | all         | +admins  | false
            host      | /^sh        | /p$      | true
            host      | /(          | all      | false
            """)
    void aRuleMatchesAsPostgresqlWould(String type, String database, String user, boolean matches) {
        HbaRule rule = new HbaRule(type, List.of(database), List.of(user), "all", null, "md5");

        assertThat(HbaRule.methodFor(
                        List.of(rule), new Facts.Session("app", "shop", "10.1.2.3", false), Set.of("app", "readers")))
                .isEqualTo(matches ? "md5" : "reject");
    }

    @Property(seed = "1", tries = 300)
    void aNetworkHoldsExactlyTheAddressesWithItsPrefix(
            @ForAll int network,
            @ForAll @IntRange(min = 1, max = 32) int prefix,
            @ForAll @IntRange(max = 31) int flipped) {
        HbaRule rule =
                new HbaRule("host", List.of("all"), List.of("all"), text(network), text(-1 << (32 - prefix)), "md5");

        assertThat(method(rule, text(network ^ (1 << flipped)))).isEqualTo(flipped < 32 - prefix ? "md5" : "reject");
        assertThat(method(rule, "fd00::1")).isEqualTo("reject");
    }

    private static String method(HbaRule rule, String address) {
        return HbaRule.methodFor(List.of(rule), new Facts.Session("app", "shop", address, false), Set.of());
    }

    private static String text(int address) {
        return InetAddresses.fromInteger(address).getHostAddress();
    }
}
