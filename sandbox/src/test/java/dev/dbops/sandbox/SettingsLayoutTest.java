package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Files and workloads that are laid out otherwise than our own. */
class SettingsLayoutTest extends SimulatedTest {
    private final ConfigMap files = Manifests.configuration("db");
    private final StatefulSet database = Manifests.database("db", "db", 1);

    @Test
    void aRepeatedOptionIsSetAndUndoneWhole() {
        String before = "[mysqld]\nbinlog_do_db=a\nbinlog_do_db=b\n";
        files.setData(Map.of("my.cnf", before));
        namespace.create(files, database);

        OperationStatus set = succeed("reconfigure db --set binlog_do_db=b --set binlog-do-db=c --set binlog_do_db=d");

        assertThat(set.warnings()).anyMatch(line -> line.startsWith("mysqld.binlog_do_db: *** -> ***"));
        assertThat(file("my.cnf")).isEqualTo("[mysqld]\nbinlog_do_db=b\nbinlog_do_db=c\nbinlog_do_db=d\n");
        expect(0, SANDBOX.dbops("undo", set.id(), "-o", "json"));
        assertThat(file("my.cnf")).isEqualTo(before);
        assertThat(refuse("reconfigure db --set port=1 --set port=2")).contains("port is named more than once");
    }

    @Test
    void aDynamicSettingInAFileThatAnInitContainerCopiesTakesNewPods() {
        database.getSpec()
                .getTemplate()
                .getSpec()
                .setInitContainers(List.of(new ContainerBuilder()
                        .withName("seed")
                        .withImage("example/db:1")
                        .withCommand("cp", "/seed/db.properties", "/data")
                        .withVolumeMounts(new VolumeMountBuilder()
                                .withName("config")
                                .withMountPath("/seed")
                                .build())
                        .build()));
        namespace.create(files, database);

        assertThat(succeed("reconfigure db --set log_level=debug --policy reload --dry-run")
                        .warnings())
                .anyMatch(line -> line.contains("does not read the mounted db.properties itself: init container seed"));

        succeed("reconfigure db --set log_level=debug");

        assertThat(namespace.chronicle().departed()).containsExactly("db-0");
    }

    @Test
    void aFileThatIsReadWhereItIsMountedIsNot() {
        namespace.create(files, database);

        assertThat(succeed("reconfigure db --set log_level=debug --dry-run").warnings())
                .noneMatch(line -> line.contains("does not read"));
    }

    @Test
    void anOperatorWithoutAnOwnerReferenceStillOwnsTheCount() {
        database.getMetadata().getLabels().putAll(Map.of("application", "spilo", "cluster-name", "db", "team", "a"));
        namespace.create(files, database);

        assertThat(refuse("scale db --replicas 2")).contains("owned by postgresql db of Zalando's operator");
    }

    private String file(String name) {
        return namespace.get(ConfigMap.class, "db").getData().get(name);
    }
}
