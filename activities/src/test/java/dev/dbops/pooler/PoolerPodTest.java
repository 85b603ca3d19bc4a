package dev.dbops.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.pooler.PgBouncer.Route;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolerPodTest {
    private static final PgBouncer POD = new PgBouncer(
            null,
            new PodBuilder()
                    .withNewMetadata()
                    .withName("pooler-0")
                    .endMetadata()
                    .build(),
            "pgbouncer");
    private static final String CONSOLE = "way\tconsole\nmode\ttransaction\n";

    @Test
    void aPoolerThatServesOnlyUsIsPausedAsAWhole() {
        PoolerPod pooler = pooler("way\tsignals\n" + database("*", "ours") + database("app", "other,ours"));

        assertThat(pooler.named()).isEmpty();
        assertThat(pooler.problem()).isEmpty();
        assertThat(pooler.sessionPooling()).isFalse();
    }

    @Test
    void aFallbackThatNobodyUsesCannotBePausedBesideOtherDatabases() {
        assertThat(pooler(CONSOLE + database("*", "ours") + database("local", "/run/postgresql"))
                        .problem())
                .hasValueSatisfying(why -> assertThat(why.text()).contains("cannot be paused by name"));
    }

    @Test
    void aRouteThatOnlyItsSiblingsWereSeenToTakeIsNotPassedOverInSilence() {
        Route ours = new Route("ours", "5432");
        PoolerPod seen = pooler(CONSOLE + database("app", "ours") + database("theirs", "other"));

        assertThat(seen.missed(Set.of(ours))).isEmpty();
        assertThat(new PoolerPod(POD, seen.inspection(), List.of()).missed(Set.of(ours)))
                .contains(ours);
    }

    @Test
    void anotherDatabasesClientIsNotBlamed() {
        PoolerPod pooler = pooler(CONSOLE + database("app", "ours") + database("theirs", "other"));

        assertThat(pooler.blockers(new PgBouncer.Output(
                        "blocker\ttheirs\tann\t10.0.0.1\t\nblocker\tapp\treports\t10.0.0.2\tnightly\n")))
                .isEqualTo("a transaction of reports on app from 10.0.0.2 (nightly) stayed open");
    }

    @Test
    void anApplicationNameThatIsMoreThanANameIsNotQuoted() {
        assertThat(pooler(CONSOLE + database("app", "ours"))
                        .blockers(new PgBouncer.Output("blocker\tapp\tweb\t10.0.0.2\tGET /reset?token=hunter2\n")))
                .isEqualTo("a transaction of web on app from 10.0.0.2 stayed open");
    }

    /** Cilium connects a socket straight to the pod, so its far end changes with the primary as a headless Service's does. */
    @Test
    void onlyBehindAHeadlessServiceIsPgBouncersMemoryOfTheAddressOutlasted() {
        PoolerPod pooler = pooler(CONSOLE + database("app", "ours"));
        List<Primary.Reached> moved = List.of(
                new Primary.Reached(new PgBouncer.Trace(new Route("ours", "5432"), "from", "another pod"), true));

        assertThat(pooler.followsProbes(moved, services("10.96.0.7"), Duration.ZERO))
                .isTrue();
        assertThat(pooler.followsProbes(moved, services("None"), Duration.ofSeconds(14)))
                .isFalse();
        assertThat(pooler.followsProbes(moved, services("None"), Duration.ofSeconds(16)))
                .isTrue();
        assertThat(pooler.followsProbes(List.of(), services("10.96.0.7"), Duration.ofSeconds(16)))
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
                        .map(each -> Inspection.of(new PgBouncer.Output("pid\t" + each.replace("\t", "\nversion\t")))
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
            PoolerPod pooler = pooler(text.toString());

            if (pooler.problem().isEmpty() && !others.isEmpty()) {
                assertThat(pooler.inspection().control()).isEqualTo(Inspection.Control.CONSOLE);
                assertThat(pooler.named())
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

    private static PoolerPod pooler(String inspected) {
        return new PoolerPod(
                POD,
                Inspection.of(new PgBouncer.Output(inspected)),
                List.of(new PgBouncer.Trace(new Route("ours", "5432"), "from", "to")));
    }
}
