package dev.dbops.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmptyScriptTest {
    private static final List<String> SERVERS = List.of(
            "WiredTiger",
            "WiredTiger.wt",
            "WiredTiger.turtle",
            "WiredTigerHS.wt",
            "_mdb_catalog.wt",
            "sizeStorer.wt",
            "storage.bson",
            "collection-0--4567.wt",
            "index-58ca91b5-f679-411d-9d53-0e997340de3b.wt",
            "internal-sideWrites-12.wt",
            "journal/WiredTigerLog.0000000001",
            "journal/WiredTigerPreplog.0000000002");

    private FakeContainer container;
    private Path data;

    @BeforeEach
    void start(@TempDir Path root) {
        container = new FakeContainer(root);
        data = root.resolve("db");
        for (String tool : List.of("stat", "chown", "touch")) {
            Optional<Path> found = FakeContainer.onThisMachine(tool).findFirst();
            assumeTrue(found.isPresent(), "needs " + tool);
            if (!Files.exists(root.resolve("bin/" + tool))) {
                container.link(tool, found.get());
            }
        }
        container.install("flock", "[ ! -e \"$ROOT/locked\" ]");
        container.write("db/mongod.lock", "1\n");
    }

    private void create(List<String> files) {
        files.forEach(file -> container.write("db/" + file, "x"));
    }

    private PodShell.Result empty(Path journal, boolean split, String... folders) {
        List<String> command = Stream.concat(
                        Stream.of(
                                "sh",
                                "-c",
                                Scripts.read(Resync.class, "empty.sh"),
                                "sh",
                                data.toString(),
                                journal.toString(),
                                String.valueOf(split)),
                        Stream.of(folders).map(folder -> data + "/" + folder))
                .toList();
        return container.run(FakeContainer.POD, "db", command, null, Duration.ofMinutes(2));
    }

    private List<String> left() throws IOException {
        try (Stream<Path> all = Files.walk(data)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> data.relativize(file).toString())
                    .filter(name -> !name.equals("mongod.lock"))
                    .toList();
        }
    }

    @Test
    void savedTablesAndNotesStay() throws IOException {
        List<String> others = List.of(
                "notes.txt",
                "keyfile",
                "stray.wt",
                "WiredTiger.wt.bak",
                "WiredTiger-notes.txt",
                "collection-0--4567.old.wt",
                "collection-saved.wt",
                "saved/collection-0--4567.wt",
                "saved/WiredTiger.wt",
                "saved/notes.txt",
                "collection/1.wt",
                "rollback/removed.bson",
                "journal/notes.txt",
                "journal/WiredTigerLog.0000000001.gz");
        create(SERVERS);
        create(others);

        assertThat(empty(data.resolve("journal"), false).exitCode()).isZero();

        assertThat(left()).containsExactlyInAnyOrderElementsOf(others);
        assertThat(data.resolve("mongod.lock")).isEmptyFile();
    }

    @Test
    void onlyTheFoldersOfDatabasesAreEntered() throws IOException {
        create(List.of(
                "my.45app/collection/0-12.wt",
                "my.45app/index/1-12.wt",
                "my.45app/notes.txt",
                "saved/collection/0-12.wt"));

        assertThat(empty(data.resolve("journal"), true, Resync.folderOf("my-app"), "absent")
                        .exitCode())
                .isZero();

        assertThat(left()).containsExactlyInAnyOrder("my.45app/notes.txt", "saved/collection/0-12.wt");
    }

    @Test
    void aJournalOnAVolumeOfItsOwnIsEmptiedAndKept() {
        Path log = container.write("volume/WiredTigerLog.0000000007", "x");

        assertThat(empty(log.getParent(), false).exitCode()).isZero();

        assertThat(log.getParent()).isEmptyDirectory();
    }

    @Test
    void nothingGoesIfTheJournalCannotBeReached() throws IOException {
        create(List.of("WiredTiger.wt"));
        Path link = Files.createSymbolicLink(data.resolve("journal"), container.root.resolve("unmounted"));

        assertThat(empty(link, false).output()).contains("nothing was removed");
        assertThat(left()).containsExactly("WiredTiger.wt");
    }

    @Test
    void nothingGoesWhileMongodHoldsItsLock() throws IOException {
        create(SERVERS);
        container.write("locked", "");

        assertThat(empty(data.resolve("journal"), false).output()).contains("mongod did not stop");
        assertThat(left()).containsExactlyInAnyOrderElementsOf(SERVERS);
    }
}
