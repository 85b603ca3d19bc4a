package dev.dbops.e2e.holds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchedulingTest {
    private final Lab lab = new Lab();

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void aScheduleFiresAndCanBePausedResumedAndDeleted() {
        lab.with("dev", small("dev"));
        String name = lab.namespace;
        assertThat(schedule(name, "61 20 * * *", "stop", "dev").expect(2).err()).contains("0 20 * * 1-5");
        assertThat(schedule(name, "0 0 30 2 *", "stop", "dev").expect(2).err()).contains("never fire");
        schedule(name, "* * * * *", "stop", "dev", "--reason", "nights").expect(0);
        try {
            Shell.eventually(() -> assertThat(lab.pods("dev")).isEmpty());
            assertThat(lab.byId("schedule", "pause", name, "-o", "json")
                            .expect(0)
                            .json()
                            .path("paused")
                            .asBoolean())
                    .isTrue();
            Shell.eventually(() ->
                    assertThat(lab.byId("schedule", "list").expect(0).out()).contains(name, "paused", "Succeed"));
            assertThat(lab.dbops("list", "dev").expect(0).out()).contains("schedule " + name, "nights");
            assertThat(lab.byId("schedule", "resume", name, "-o", "json")
                            .expect(0)
                            .json()
                            .path("nextRuns"))
                    .hasSize(3);
        } finally {
            lab.byId("schedule", "delete", name).expect(0);
        }
        lab.byId("schedule", "pause", name).expect(2);
    }

    /** Both at once, on a thirteenth that is a Friday, come at most three times in a year. */
    @Test
    void aDayOfTheMonthAndAWeekdayFireOnEither() {
        lab.apply(small("dev").replace("replicas: 1", "replicas: 0"));
        schedule(lab.namespace, "0 3 13 * 5", "stop", "dev").expect(0);

        JsonNode deleted = lab.byId("schedule", "delete", lab.namespace, "-o", "json")
                .expect(0)
                .json();

        List<LocalDate> days = deleted.path("nextRuns")
                .valueStream()
                .map(time -> LocalDate.parse(time.asText().substring(0, 10)))
                .toList();
        assertThat(days.get(0)).isBefore(LocalDate.now(ZoneOffset.UTC).plusDays(9));
        assertThat(days)
                .isEqualTo(Stream.iterate(days.get(0), day -> day.plusDays(1))
                        .filter(day -> day.getDayOfMonth() == 13 || day.getDayOfWeek() == DayOfWeek.FRIDAY)
                        .limit(3)
                        .toList());
    }

    @Test
    void aScheduledRolloutFindsItsClustersWhenItFires() {
        lab.with("first", small("first"));
        schedule(lab.namespace, "@every 20s", "fleet", "stop", "-l", "tier=staging")
                .expect(0);
        try {
            Shell.eventually(() -> assertThat(lab.pods("first")).isEmpty());
            lab.apply(small("later"));
            Shell.eventually(
                    () -> assertThat(lab.kubectl("get", "statefulset", "later", "-o", "jsonpath={.spec.replicas}"))
                            .isEqualTo("0"));
        } finally {
            lab.byId("schedule", "delete", lab.namespace).expect(0);
        }
    }

    @Test
    void aFleetRestartHaltsAtTheBrokenSecondOfTen() {
        lab.apply(IntStream.range(0, 10).mapToObj(index -> small("db" + index)).collect(Collectors.joining("---\n")));
        IntStream.range(0, 10).forEach(index -> lab.awaitHealthy("db" + index));
        lab.kubectl("set", "image", "statefulset/db1", "idle=lab.local/missing:1");

        Shell.Result rollout = lab.dbops("fleet", "restart", "-l", "tier=staging", "--canary", "1", "--soak", "2s")
                .expect(1);

        System.out.println(rollout.out());
        assertThat(rollout.out())
                .startsWith("Plan to restart 10 clusters")
                .contains("halted at " + lab.namespace + "/db1: 1 succeeded, 1 failed, 8 untouched");
        assertThat(lab.audit.writes()).containsExactly("create pods/eviction db0-0", "create pods/eviction db1-0");

        JsonNode first = lab.dbops("list", "--limit", "1", "--since", "1h", "-o", "json")
                .expect(0)
                .json();
        JsonNode second = lab.dbops(
                        "list",
                        "--limit",
                        "1",
                        "--since",
                        "1h",
                        "--page",
                        first.path("next").asText(),
                        "-o",
                        "json")
                .expect(0)
                .json();
        assertThat(List.of(first, second))
                .extracting(page -> page.at("/items/0/cluster").asText())
                .containsExactly("db1", "db0");
        assertThat(lab.dbops("list", "--phase", "Failed").expect(0).out())
                .contains("/db1")
                .doesNotContain("/db0");
        assertThat(lab.dbops("list", "--page", "nonsense").expect(2).err()).contains("--page takes");
    }

    @Test
    void undoOfAReconfigureRestoresTheFileExactly() {
        lab.with("cache", Lab.manifest("sentinel"));
        String before = redisConf();
        String id = lab.dbops("reconfigure", "cache", "--set", "maxmemory=128mb", "--set", "hz=20", "-o", "json")
                .expect(0)
                .json()
                .path("id")
                .asText();
        assertThat(redisConf()).contains("128mb", "hz 20");

        lab.byId("undo", id).expect(0);

        assertThat(redisConf()).isEqualTo(before);
        assertThat(lab.exec("cache-0", "redis-cli config get maxmemory")).contains("67108864");
        lab.byId("undo", id).expect(2);
    }

    /** Between markers, so that white space at either end counts. */
    private String redisConf() {
        return lab.kubectl("get", "configmap", "cache-settings", "-o", "jsonpath=<{.data.redis\\.conf}>");
    }

    private Shell.Result schedule(String name, String cron, String... command) {
        List<String> words = List.of("schedule", "create", name, "--cron", cron, "--zone", "Europe/Berlin", "--");
        return lab.dbops(Stream.concat(words.stream(), Stream.of(command)).toArray(String[]::new));
    }

    private static String small(String name) {
        return Lab.manifest("small").replace("$NAME", name);
    }
}
