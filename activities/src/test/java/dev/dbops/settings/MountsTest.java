package dev.dbops.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.component.ComponentSpec;
import dev.dbops.component.Profile;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.registry.Engines;
import dev.dbops.spi.SettingsDriver;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MountsTest {
    private static final Map<String, List<String>> KEYS = Map.of(
            "db-main",
            List.of("redis.conf", "run.sh"),
            "db-extra",
            List.of("run.sh", "hidden"),
            "seed",
            List.of("a.ini"));
    private static final List<MountedFile> FILES = Mounts.files(Serialization.unmarshal("""
            initContainers: [{name: copy, volumeMounts: [{name: seed, mountPath: /seed}]}]
            containers:
              - name: db
                volumeMounts:
                  - {name: main, mountPath: /etc/redis.conf, subPath: redis.conf}
                  - {name: extra, mountPath: /extra/}
                  - {name: token, mountPath: /token}
              - {name: sidecar, volumeMounts: [{name: main, mountPath: /main}]}
            volumes:
              - {name: main, configMap: {name: db-main}}
              - {name: seed, configMap: {name: seed}}
              - {name: extra, projected: {sources: [{configMap: {name: db-extra, items: [{key: run.sh, path: bin/go}]}}]}}
              - {name: token, projected: {sources: [{configMap: {name: kube-root-ca.crt}}]}}
            """, PodSpec.class), KEYS::get);

    private static String choose(SettingsDriver engine, String configMap, String file) {
        FileChange change = FileChange.setting(Map.of("a", "1")).in(configMap, file);
        return FileChoice.of(change, "db", FILES, new SettingsDrivers(engine, Optional.empty()))
                .map(FileRef::toString)
                .orElse("the database's own store");
    }

    @Test
    void findsFilesThroughSubPathsProjectionsAndInitContainers() {
        assertThat(FILES)
                .containsExactly(
                        new MountedFile(new FileRef("db-main", "redis.conf"), "db", "/etc/redis.conf", false),
                        new MountedFile(new FileRef("db-extra", "run.sh"), "db", "/extra/bin/go", true),
                        new MountedFile(new FileRef("db-main", "run.sh"), "sidecar", "/main/run.sh", true),
                        new MountedFile(new FileRef("seed", "a.ini"), null, "/seed/a.ini", false));
    }

    @Test
    void theDefaultIsTheEnginesOwnFileOrItsDatabaseStore() {
        assertThat(choose(driver("redis-server", "redis-sentinel /s.conf"), null, null))
                .isEqualTo("db-main/redis.conf");
        assertThat(choose(driver("patroni"), null, null)).isEqualTo("the database's own store");
    }

    @Test
    void anAmbiguousOrUnknownFileListsTheChoices() {
        assertThatThrownBy(() -> choose(null, null, "run.sh"))
                .hasMessageEndingWith("from db-extra/run.sh, db-main/run.sh");
        assertThatThrownBy(() -> choose(null, null, "hidden")).hasMessageContainingAll("no file hidden", "seed/a.ini");
        assertThat(choose(null, "extra", "run.sh")).isEqualTo("db-extra/run.sh");
    }

    private static SettingsDriver driver(String... commands) {
        PodSpec pod = new PodSpecBuilder()
                .withContainers(Stream.of(commands)
                        .map(command -> new ContainerBuilder()
                                .withName(command)
                                .withCommand(command.split(" "))
                                .build())
                        .toList())
                .build();
        ComponentSpec component = new ComponentSpec(
                "db", new PodBuilder().withNewMetadata().endMetadata().build(), pod, null);
        return Engines.recognise(component, List.of(component))
                .settingsDriver(List.of())
                .orElseThrow();
    }

    @Test
    void aFileInASecretIsTheDefaultOnlyIfItIsTheDatabasesOwnAndNoConfigMapHasOne() {
        PodSpec pod = Serialization.unmarshal("""
                containers: [{name: db, volumeMounts: [{name: all, mountPath: /all}, {name: tls, mountPath: /tls}]}]
                volumes:
                  - {name: all, projected: {sources: [{configMap: {name: db}}, {secret: {name: db}}]}}
                  - {name: tls, secret: {secretName: tls}}
                """, PodSpec.class);
        List<MountedFile> files = Mounts.all(
                pod,
                holder -> List.of(!holder.secret() ? "run.sh" : holder.name().equals("db") ? "redis.conf" : "tls.key"));
        FileChange change = FileChange.setting(Map.of("a", "1"));
        Optional<Profile> none = Optional.empty();

        assertThat(FileChoice.of(
                        change,
                        "db",
                        files,
                        new SettingsDrivers(driver("redis-server", "redis-sentinel /s.conf"), none)))
                .contains(new FileRef("db", "redis.conf", true));
        assertThat(files)
                .contains(new MountedFile(new FileRef("db", "redis.conf", true), "db", "/all/redis.conf", true));
        assertThat(FileChoice.of(change, "db", files, new SettingsDrivers(null, none)))
                .contains(new FileRef("db", "run.sh"));
    }
}
