package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.chaos.Subject;
import dev.dbops.e2e.chaos.Variant;
import dev.dbops.e2e.chaos.Variation;
import dev.dbops.e2e.conformance.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With a worker that foresees no loss at all, the check of the data alone keeps each from being called a success. */
class DataCheckAloneTest {
    private static final String SOURCE = "activities/src/main/java/dev/dbops/platform/LiveComponent.java";

    private static LabWorker blind;
    private final Lab lab = new Lab(blind);

    /** Its surveys leave out every hazard to the data, as they do for a workload that is annotated stateless. */
    @BeforeAll
    static void buildAWorkerWithNoForesight(@TempDir Path folder) throws IOException {
        String source = Files.readString(Shell.ROOT.resolve(SOURCE));
        String changed = source.replace("Storage.declaredStateless(snapshot.state().resource())", "true");
        assertThat(changed).isNotEqualTo(source);
        String classpath = Files.readString(Shell.ROOT.resolve("target/launch/worker.classpath"))
                .strip();
        Path file = Files.writeString(folder.resolve("LiveComponent.java"), changed);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classpath,
                                "-d",
                                folder.toString(),
                                file.toString()))
                .isZero();
        Path launcher = Files.writeString(
                folder.resolve("dbops"),
                "#!/bin/sh\nexec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp '" + folder + ":" + classpath
                        + "' dev.dbops.worker.Main \"$@\"\n");
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        blind = new LabWorker(launcher.toString(), LabWorker.newTaskQueue(), Map.of());
    }

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @AfterAll
    static void endWorker() {
        blind.close();
    }

    @Test
    @Tag("core")
    void postgresIsErasedWithTheVolumeOfItsImage() {
        lab.with("pg", UnmanagedPostgresTest.BELOW_A_VOLUME.yaml());

        assertMissing("its system identifier is", "restart", "pg");
    }

    @ParameterizedTest
    @EnumSource(names = {"PG", "KV", "MONGO", "MYSQL"})
    void aLoneMemberReturnsEmpty(Subject subject) {
        Manifest manifest = new Manifest(
                Variant.of(subject, Variation.ONE_MEMBER, Variation.NO_VOLUME).manifest());
        lab.apply(manifest.yaml());
        Shell.eventually(() -> assertThat(lab.pods(subject.cluster)).isNotEmpty());
        lab.awaitHealthy(subject.cluster);
        Shell.eventually(() -> assertThat(lab.exec(subject.cluster + "-0", subject.writeScript()))
                .isEqualTo("OK"));
        Map<String, String> before = lab.uids(subject.cluster);

        String id = lab.detach("restart", subject.cluster);
        Shell.eventually(
                () -> assertThat(lab.uids(subject.cluster)).isNotEmpty().isNotEqualTo(before));
        foundAgain(subject, manifest);

        assertThat(lab.byId("watch", id, "-o", "json")
                        .expect(1)
                        .json()
                        .path("message")
                        .asText())
                .startsWith("data is missing");
    }

    @Test
    void redisStartsFromAnAppendOnlyFileThatWasTurnedOff() {
        lab.with("cache", Lab.manifest("sentinel"));
        onEachRedis("redis-cli config set appendonly no");
        fill();

        lab.dbops("stop", "cache").expect(0);

        assertMissing("keys", "start", "cache");
    }

    @Test
    void redisStartsWithAnAppendOnlyFileThatItNeverHad() {
        lab.with("cache", Variant.of(Subject.CACHE, Variation.SNAPSHOTS_ONLY).manifest());
        fill();
        lab.apply(Lab.manifest("sentinel"));

        lab.dbops("stop", "cache").expect(0);

        assertMissing("keys", "start", "cache");
    }

    @Test
    void redisEvictsWhatNoLongerFits() {
        lab.with(
                "cache",
                Lab.manifest("sentinel").replace("maxmemory 64mb", "maxmemory 8mb\n    maxmemory-policy allkeys-lru"));
        onEachRedis("redis-cli config set maxmemory 64mb");
        fill();

        assertMissing("keys", "restart", "cache");
    }

    /** As an entry point or an operator would, that finds a member empty. Patroni does so once its leader key and its note of the first database have gone. */
    private void foundAgain(Subject subject, Manifest manifest) {
        if (subject == Subject.PG) {
            lab.kubectl("delete", "configmap", "pg-config", "pg-leader", "--ignore-not-found");
        } else if (subject != Subject.KV) {
            lab.kubectl("delete", "job", "found-" + subject.cluster);
            lab.apply(manifest.yaml());
        }
    }

    private void fill() {
        lab.exec(
                lab.primary("cache"),
                "redis-cli eval \"for i = 1, 1000 do redis.call('set', i, string.rep('x', 12000)) end\" 0");
        lab.awaitHealthy("cache");
    }

    private void onEachRedis(String command) {
        lab.uids("cache").keySet().forEach(pod -> lab.exec(pod, command));
    }

    private void assertMissing(String words, String... command) {
        assertThat(lab.dbops(command).expect(1).all()).contains("data is missing", words);
    }
}
