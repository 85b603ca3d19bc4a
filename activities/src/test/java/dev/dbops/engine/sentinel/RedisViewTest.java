package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Health;
import dev.dbops.spi.DatabaseState;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedisViewTest {
    private static final String PRIMARY = "role:master\nmaster_replid:h\nmaster_repl_offset:5000000\n";
    private static final String REPLICA = "role:slave\nmaster_link_status:up\nmaster_replid:h\nslave_priority:100\n";
    private static final String CAUGHT_UP = REPLICA + "master_host:r-0.members\nslave_repl_offset:5000000\n";

    @Test
    void aReplicaIsHealthyOnlyCloseBehindThePrimaryItself() {
        DatabaseState reading = read(
                List.of(
                        server("r-0", PRIMARY),
                        server("r-1", CAUGHT_UP),
                        server("r-2", CAUGHT_UP + "slave_repl_offset:10\n"),
                        server("r-3", CAUGHT_UP + "master_host:r-1.members\n"),
                        server("r-4", CAUGHT_UP + "master_sync_in_progress:1\n"),
                        server("r-5", CAUGHT_UP + "master_replid:other\n")),
                List.of(),
                false);

        assertThat(Stream.of("r-0", "r-1", "r-2", "r-3", "r-4", "r-5")
                        .map(name -> reading.members().get(name).health()))
                .containsExactly(
                        Health.HEALTHY, Health.HEALTHY, Health.LAGGING, Health.AILING, Health.AILING, Health.AILING);
    }

    @Test
    void aRestartedSentinelThatTheOthersDoNotSeeYetHoldsItsMemberBack() {
        DatabaseState reading = read(
                List.of(server("r-0", PRIMARY), server("r-1", CAUGHT_UP)),
                List.of(
                        watcher("r-0", 900, "r-0", "r-1", "sentinel,s_down"),
                        watcher("r-1", 2, "r-0", "r-0", "sentinel")),
                true);

        assertThat(reading.members().get("r-0").health()).isEqualTo(Health.HEALTHY);
        assertThat(reading.members().get("r-1").detail()).contains("not yet connected to the Sentinel in r-0");
    }

    @Test
    void oneSentinelThatNamesAnotherPrimaryIsADoubt() {
        DatabaseState reading = read(
                List.of(server("r-0", PRIMARY), server("r-1", CAUGHT_UP)),
                List.of(watcher("s-0", 9, "r-0", "s-1", "sentinel"), watcher("s-1", 9, "r-1", "s-0", "sentinel")),
                false);

        assertThat(reading.doubts()).containsExactly("r-0 is primary, but the Sentinel in s-1 names r-1");
    }

    @Test
    void aMemberIsKnownByTheAddressThatItAnnounces() {
        String announces = "@config\n\"replica-announce-ip\",\"%s.members\"\n";
        List<Server> servers = List.of(
                server("r-0", PRIMARY + announces.formatted("service-0")),
                server("r-1", CAUGHT_UP + "master_host:service-0.members\n" + announces.formatted("service-1")),
                server("r-2", CAUGHT_UP + "master_host:service-1.members\n"),
                server("r-3", CAUGHT_UP + "master_host:service-0.members\nmaster_replid:old\n"));

        DatabaseState reading = read(
                servers,
                List.of(
                        watcher("s-0", 9, "service-0", "s-1", "sentinel"),
                        watcher("s-1", 9, "service-1", "s-0", "sentinel")),
                false);

        assertThat(reading.doubts()).containsExactly("r-0 is primary, but the Sentinel in s-1 names r-1");
        assertThat(reading.members().get("r-1").health()).isEqualTo(Health.HEALTHY);
        assertThat(reading.members().get("r-2").detail()).isEqualTo("follows r-1, which is not the primary");
        assertThat(reading.members().get("r-3").detail()).isEqualTo("does not yet have the replication ID of r-0");
    }

    @Test
    void withTwoOfThreeSentinelsGoneThereIsNoQuorum() {
        List<Server> servers = List.of(server("r-0", PRIMARY), server("r-1", CAUGHT_UP), server("r-2", CAUGHT_UP));
        List<Sentinel> left = List.of(watcher("r-0", 900, "r-0", "r-1", "sentinel,s_down"));

        assertThat(read(servers, left, true).members().get("r-1").detail())
                .contains("is not running", "no quorum: 1 of 3 Sentinels");
        assertThat(read(servers.subList(0, 1), left, true).members().get("r-0").detail())
                .as("nor where the others were scaled away by hand")
                .contains("no quorum");
        assertThat(Sentinels.lostQuorum(List.of(watcher("r-0", 900, "r-0", "r-1", "sentinel")), 3))
                .isEmpty();
    }

    private static DatabaseState read(List<Server> servers, List<Sentinel> watchers, boolean sidecars) {
        return new RedisView(servers, watchers, sidecars).reading(new Container(), servers.size());
    }

    private static Server server(String name, String info) {
        return Server.parse(pod(name), "@info\n" + info);
    }

    private static Sentinel watcher(String name, int uptime, String master, String peer, String peerFlags) {
        return Sentinel.parse(pod(name), """
                @info
                uptime_in_seconds:%d
                @id
                "%s"
                @masters
                "name","cache","ip","%s.members","flags","master","quorum","2"
                @sentinels cache
                "name","x","runid","%s","flags","%s"
                """.formatted(uptime, name, master, peer, peerFlags));
    }

    private static Pod pod(String name) {
        return new PodBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withNewStatus()
                .endStatus()
                .build();
    }
}
