package dev.dbops.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GatewayTest {
    private static final String CONSOLE = "way\tconsole\nmode\ttransaction\n";

    @Test
    void aPoolerThatServesOnlyUsIsPausedAsAWhole() {
        Gateway gateway = gateway("way\tsignals\n" + database("*", "ours") + database("app", "other,ours"));

        assertThat(gateway.named()).isEmpty();
        assertThat(gateway.lackOfAccess()).isEmpty();
        assertThat(gateway.sessionPooling()).isFalse();
    }

    @Test
    void aFallbackThatNobodyUsesCannotBePausedBesideOtherDatabases() {
        assertThat(gateway(CONSOLE + database("*", "ours") + database("local", "/run/postgresql"))
                        .lackOfAccess())
                .hasValueSatisfying(why -> assertThat(why).contains("none of ours in use"));
    }

    @Test
    void aRouteThatOnlyItsSiblingsWereSeenToTakeIsNotPassedOverInSilence() {
        Route ours = new Route("ours", "5432");
        Gateway seen = gateway(CONSOLE + database("app", "ours") + database("theirs", "other"));

        assertThat(seen.missed(Set.of(ours))).isEmpty();
        assertThat(new Gateway(null, seen.inspection(), List.of()).missed(Set.of(ours)))
                .contains(ours);
    }

    @Test
    void anotherDatabasesClientIsNotBlamed() {
        Gateway gateway = gateway(CONSOLE + database("app", "ours") + database("theirs", "other"));

        assertThat(gateway.blockers(
                        new Answer("blocker\ttheirs\tann\t10.0.0.1\t\nblocker\tapp\treports\t10.0.0.2\tnightly\n")))
                .isEqualTo("a transaction of reports on app from 10.0.0.2 (nightly) stayed open");
    }

    @Test
    void anApplicationNameThatIsMoreThanANameIsNotQuoted() {
        assertThat(gateway(CONSOLE + database("app", "ours"))
                        .blockers(new Answer("blocker\tapp\tweb\t10.0.0.2\tGET /reset?token=hunter2\n")))
                .isEqualTo("a transaction of web on app from 10.0.0.2 stayed open");
    }

    /** Cilium connects a socket straight to the pod, so its far end changes with the primary as a headless Service's does. */
    @Test
    void onlyBehindAHeadlessServiceIsPgBouncersMemoryOfTheAddressOutlasted() {
        Gateway gateway = gateway(CONSOLE + database("app", "ours"));
        List<Primary.Arrival> moved = List.of(
                new Primary.Arrival(new PgBouncer.Trace(new Route("ours", "5432"), "from", "another pod"), true));

        assertThat(gateway.leadsThere(moved, services("10.96.0.7"), Duration.ZERO))
                .isTrue();
        assertThat(gateway.leadsThere(moved, services("None"), Duration.ofSeconds(14)))
                .isFalse();
        assertThat(gateway.leadsThere(moved, services("None"), Duration.ofSeconds(16)))
                .isTrue();
        assertThat(gateway.leadsThere(List.of(), services("10.96.0.7"), Duration.ofSeconds(16)))
                .isFalse();
    }

    @Test
    void aServiceIsKnownByEachOfItsNamesAndByNoOther() {
        Services services = services("10.96.0.7");

        assertThat(Stream.of("ours", "ours.shop", "ours.shop.svc", "OURS.shop.svc.cluster.local.", "10.96.0.7"))
                .allMatch(host -> services.includes(new Route(host, "5432"))
                        && services.hasFixedAddress(new Route(host, "5432")));
        assertThat(Stream.of("ours.other", "ours.shop.example.com", "ours-2", "db-0.ours"))
                .noneMatch(host -> services.hasFixedAddress(new Route(host, "5432")));
        assertThat(services.includes(new Route("db-0.ours", "5432"))).isTrue();
        assertThat(services.includes(new Route("ours.example.com", "5432"))).isFalse();
    }

    @Test
    void onlyARecentPgBouncerThatGetsTheSignalItselfDrains() {
        assertThat(Stream.of("1\t1.22.1", "1\t1.23.0", "1\t2.0", "7\t1.24.1", "1\tunknown", "1\t1.9.0")
                        .map(each -> Inspection.of(new Answer("pid\t" + each.replace("\t", "\nversion\t")))
                                .drainsWhenStopped()))
                .containsExactly(false, true, true, false, false, false);
    }

    @Test
    void whateverItServesNoOtherDatabaseIsEverPaused() {
        Random random = new Random(16);
        for (int round = 0; round < 500; round++) {
            StringBuilder text = new StringBuilder(random.nextBoolean() ? CONSOLE : "way\tsignals\n");
            text.append(database(random.nextBoolean() ? "*" : "first", "ours"));
            List<String> others = new ArrayList<>();
            for (int i = random.nextInt(4); i > 0; i--) {
                String host = List.of("ours", "other", "", "/tmp").get(random.nextInt(4));
                text.append(database("db " + i, host)).append("noise\t\t\n".repeat(random.nextInt(2)));
                if (!host.equals("ours")) {
                    others.add("db " + i);
                }
            }
            Gateway gateway = gateway(text.toString());

            if (gateway.lackOfAccess().isEmpty() && !others.isEmpty()) {
                assertThat(gateway.inspection().way()).isEqualTo(Inspection.Way.CONSOLE);
                assertThat(gateway.named())
                        .as(text.toString())
                        .isNotEmpty()
                        .doesNotContainAnyElementsOf(others)
                        .doesNotContain("*");
            }
        }
    }

    private static Services services(String clusterIp) {
        return new Services(
                "shop",
                List.of(new ServiceBuilder()
                        .withNewMetadata()
                        .withName("ours")
                        .endMetadata()
                        .withNewSpec()
                        .withClusterIP(clusterIp)
                        .endSpec()
                        .build()));
    }

    private static String database(String name, String host) {
        return "database\t" + name + "\t" + host + "\t5432\t\n";
    }

    private static Gateway gateway(String inspected) {
        return new Gateway(
                null,
                Inspection.of(new Answer(inspected)),
                List.of(new PgBouncer.Trace(new Route("ours", "5432"), "from", "to")));
    }
}
