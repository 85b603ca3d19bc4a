package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.FakeContainer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SentinelStateScriptTest {
    private FakeContainer container;
    private FakeRedis redis;

    @BeforeEach
    void create(@TempDir Path root) {
        container = new FakeContainer(root);
        redis = new FakeRedis(container);
    }

    @Test
    void eachMasterGetsItsOwnSentinelsAndReplicas() {
        redis.on("* INFO", "printf '%s\\r\\n' sentinel_tilt:1 master0:name=a,status=ok master1:name=b,status=ok");
        redis.on("* MYID", "echo '\"me\"'");
        redis.on("* MASTERS", "echo '\"name\",\"a\",\"name\",\"b\"'");
        redis.on("* SENTINEL *", "printf '\"name\",\"%s of %s\"\\n' $2 $3");

        Sentinel watcher = ask();

        assertThat(watcher.id()).isEqualTo("me");
        assertThat(watcher.tilted()).isTrue();
        assertThat(watcher.monitors()).hasSize(2).allSatisfy(monitor -> {
            assertThat(monitor.sentinels().get(0).text("name")).isEqualTo("SENTINELS of " + monitor.name());
            assertThat(monitor.replicas().get(0).text("name")).isEqualTo("REPLICAS of " + monitor.name());
        });
    }

    @Test
    void aMastersNameIsNotAPatternForFiles() {
        redis.on("* INFO", "echo 'master0:name=r*,status=ok'");

        ask();

        assertThat(redis.calls()).last().isEqualTo("127.0.0.1 SENTINEL REPLICAS r*");
    }

    @Test
    void aSentinelThatMonitorsNothingStillAnswers() {
        redis.on("* MYID", "echo '\"me\"'");
        redis.on("* MASTERS", "echo");

        Sentinel watcher = ask();

        assertThat(watcher.responds()).isTrue();
        assertThat(watcher.monitors()).isEmpty();
    }

    @Test
    void aSentinelThatFallsSilentIsNotTakenToMonitorNothing() {
        redis.on("* INFO", "true");
        redis.on("* SENTINEL *", "true");

        assertThat(ask().responds()).isFalse();
    }

    private Sentinel ask() {
        return Sentinel.ask(container.state(), FakeContainer.POD, redis.cli());
    }
}
