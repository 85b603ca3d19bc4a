package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.Scripts;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejoinScriptTest {
    private static final String FIRST = "wal/0000000000000000-0000000000000000.wal";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyEtcdsOwnFilesGo(boolean withNewLog, @TempDir Path root) {
        FakeContainer container = new FakeContainer(root);
        Stream.of("mkdir", "chmod", "mv", "rmdir")
                .forEach(tool -> container.link(
                        tool, FakeContainer.onThisMachine(tool).findFirst().orElseThrow()));
        container.install("etcd", """
                cd data/.dbops-rejoin && mkdir -p new/wal new/snap && echo new >new/%s && echo new >new/snap/db
                mv new member && exec sleep 60
                """.formatted(FIRST));
        List<String> own = List.of(
                "snap/db",
                "snap/0000000000000002-0000000000002711.snap",
                FIRST,
                "wal/0000000000000001-00000000000000a0.wal");
        List<String> others = List.of("notes", "snap/db.backup", "snap/saved/db", "wal/saved/0-0.wal");
        Stream.concat(own.stream(), others.stream()).forEach(file -> container.write("data/member/" + file, "old"));

        List<String> command = Stream.of(
                        "sh", "-c", Scripts.read(EtcdRebuilder.class, "rejoin.sh"), "sh", "data", "--name=a")
                .limit(withNewLog ? 6 : 5)
                .toList();
        assertThat(container.run(FakeContainer.POD, "db", command).succeeded()).isTrue();

        assertThat(own).noneMatch(file -> container.read("data/member/" + file).equals("old"));
        assertThat(others)
                .allMatch(file -> container.read("data/member/" + file).equals("old"));
        assertThat(container.read("data/member/" + FIRST)).isEqualTo(withNewLog ? "new\n" : "");
    }
}
