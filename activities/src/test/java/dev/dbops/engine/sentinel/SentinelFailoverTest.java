package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Survivors;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SentinelFailoverTest {
    private static final List<String> PODS = List.of("r-0", "r-1", "r-2", "r-3");
    private static final String KEYS = "db0:keys=5,expires=0,avg_ttl=0\n";

    @Test
    void offsetsAreComparedOnlyWithinOneHistory() {
        Survivors found = survivors(
                "master",
                replica("r-1", "a", 100, KEYS),
                replica("r-2", "restarted", 0, KEYS),
                replica("r-3", "empty", 0, ""));

        assertThat(found.obstacle()).isNull();
        assertThat(found.members().get(0).lacks()).isEqualTo(Map.of("r-2", "5 keys of another replication history"));
        assertThat(found.members().get(2).ineligible()).contains("is empty");
    }

    @Test
    void aReplicaOfTheEarlierHistoryIsAheadOnlyBeyondTheFork() {
        Survivors found = survivors(
                "master",
                replica("r-1", "b", 900, KEYS + "master_replid2:a\nsecond_repl_offset:101\n"),
                replica("r-2", "a", 100, KEYS),
                replica("r-3", "a", 130, KEYS));

        assertThat(found.members().get(0).lacks()).isEqualTo(Map.of("r-3", "30 B of writes"));
    }

    @Test
    void aPrimaryThatIsStillHeardOrCannotBeFencedIsAnObstacle() {
        String up = "master_link_status:up\nmaster_last_io_seconds_ago:";

        assertThat(survivors("master", replica("r-1", "a", 1, up + "9\n")).obstacle())
                .contains("still replicating");
        assertThat(survivors("master", replica("r-1", "a", 1, up + "40\n")).obstacle())
                .isNull();
        assertThat(survivors("master", replica("r-1", "a", 1, "master_host:r-7.members\n"))
                        .obstacle())
                .contains("not one of these pods");
        assertThat(survivors("master,failover_in_progress", replica("r-1", "a", 1, ""))
                        .obstacle())
                .contains("middle of a failover");
        assertThat(SentinelFailover.survivors(new RedisView(List.of(replica("r-1", "a", 1, "")), List.of(), true), PODS)
                        .obstacle())
                .contains("no Sentinel");
    }

    /** The Sentinel has restarted, and so knows no replicas. */
    private static Survivors survivors(String flags, Server... servers) {
        Sentinel sentinel = Sentinel.parse(
                pod("r-1"),
                "@id\n\"x\"\n@masters\n\"name\",\"cache\",\"ip\",\"r-0.members\",\"flags\",\"" + flags + "\"\n");
        return SentinelFailover.survivors(new RedisView(List.of(servers), List.of(sentinel), true), PODS);
    }

    private static Server replica(String name, String history, long offset, String more) {
        return Server.parse(
                pod(name),
                "@info\nrole:slave\nslave_priority:100\nmaster_host:r-0.members\nmaster_replid:%s\nmaster_repl_offset:%d\n%s"
                        .formatted(history, offset, more));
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
