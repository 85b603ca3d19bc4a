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
            /data=claim                        | /database    | /database, which is not on a persistent volume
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
        check(mounts, directories, "", complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /pg=claim               | /pg/data/x | mount,/pg/data,/var/lib/containerd/cri/containers/ab/volumes/cd,used  | declares /pg/data as a VOLUME
            /pg=claim               |            | mount,/pg/data,/containers/storage/ab/userdata/mounts/cd,used         | a VOLUME of its image
            /pg=claim               | /pg/other  | mount,/pg/data,/var/lib/containerd/cri/containers/ab/volumes/cd,used  |
            /pg/data/x=claim        | /pg/data/x | mount,/pg/data,/var/lib/containerd/cri/containers/ab/volumes/cd,used  |
            /db=claim               |            | mount,/configdb,/var/lib/containerd/cri/containers/ab/volumes/cd,empty |
            /data=claim             | /data/db   | path,/data/db,/var/db                                                 | /var/db, which
            /data=claim             | /srv/db    | path,/data,/srv                                                       |
            /data=claim /x=emptyDir |            | mount,/x,/pods/1/volumes/x,empty                                      |
            """)
    void whatTheContainerReallyHasCounts(String mounts, String directories, String shown, String complaint) {
        check(mounts, directories, shown.replace(',', '\t'), complaint);
    }

    private static void check(String mounts, String directories, String shown, String complaint) {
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
                RealMounts.parse(shown, Pods.container(pod.build(), "db")),
                path -> true);

        assertThat(unsaved.isPresent()).isEqualTo(complaint != null);
        unsaved.ifPresent(why -> assertThat(why).contains(complaint));
    }
}
