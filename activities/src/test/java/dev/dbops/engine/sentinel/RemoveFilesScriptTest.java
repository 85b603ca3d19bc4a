package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.Scripts;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoveFilesScriptTest {
    @Test
    void onlyTheFilesThatRedisWouldLoadGo(@TempDir Path root) {
        FakeContainer container = new FakeContainer(root);
        List<String> own = List.of("dump.rdb", "log/a.aof.manifest", "log/a.aof.2.base.rdb", "log/a.aof.2.incr.aof");
        List<String> others = List.of(
                "sentinel.conf", "dump.rdb.old", "a.aof/notes", "log/a.aof.2.incr.aof.bak", "log/saved/a.aof.manifest");
        own.forEach(file -> container.write("data/" + file, "x"));
        others.forEach(file -> container.write("data/" + file, "x"));

        String script = Scripts.read(FullSync.class, "remove-files.sh");
        assertThat(container
                        .run(
                                FakeContainer.POD,
                                "db",
                                List.of("sh", "-c", script, "sh", "data", "dump.rdb", "a.aof", "data/log"))
                        .succeeded())
                .isTrue();

        assertThat(own)
                .allSatisfy(file -> assertThat(root.resolve("data/" + file)).doesNotExist());
        assertThat(others)
                .allSatisfy(file -> assertThat(root.resolve("data/" + file)).exists());
    }
}
