package dev.dbops.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /data=claim                        | /data/pg     |
            /data=claim                        | /database    | /database, which is on no persistent volume
            /data=claim /data/pg=emptyDir      | /data/pg/x   | /data/pg/x, which
            /data=emptyDir /data/pg/=claim     | /data/pg     |
            /data=claim /wal=emptyDir          | /data /wal   | /wal, which
            /data=hostPath                     | /data        | /data, which
            /data=ephemeral                    | /data        | /data, which
            /data=claim /tmp=emptyDir          |              |
            /backup=claim /var/lib/db=emptyDir |              | may keep its data in /var/lib/db
            /data=emptyDir                     |              | has no persistent volume
            """)
    void theDirectoryIsFollowedToItsMount(String mounts, String directories, String complaint) {
        PodBuilder pod = new PodBuilder()
                .withNewSpec()
                .addNewContainer()
                .withName("db")
                .endContainer()
                .endSpec();
        for (String mount : mounts.split(" ", -1)) {
            String[] parts = mount.split("=", -1);
            String source = parts[1].equals("claim") ? "persistentVolumeClaim" : parts[1];
            pod.editSpec()
                    .addToVolumes(Payloads.json().convertValue(Map.of("name", mount, source, Map.of()), Volume.class))
                    .editFirstContainer()
                    .addNewVolumeMount()
                    .withName(mount)
                    .withMountPath(parts[0])
                    .endVolumeMount()
                    .endContainer()
                    .endSpec();
        }

        Optional<String> unsaved = Storage.unsaved(
                pod.build(),
                Pods.container(pod.build(), "db"),
                directories == null ? List.of() : List.of(directories.split(" ")),
                RealMounts.AS_DECLARED,
                path -> true);

        assertThat(unsaved.isPresent()).isEqualTo(complaint != null);
        unsaved.ifPresent(why -> assertThat(why).contains(complaint));
    }
}
