package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.FakeContainer;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurveyScriptTest {
    @ParameterizedTest
    @CsvSource({"master, 127.0.0.1 SET dbops:write-probe 1 XX", "slave, ''"})
    void onlyAPrimaryIsTriedWithAWriteThatChangesNothing(String role, String write, @TempDir Path root) {
        FakeContainer container = new FakeContainer(root);
        FakeRedis redis = new FakeRedis(container);
        container.replace("/proc/", "proc/");
        container.write("proc/1/comm", "tini\n");
        redis.on("* INFO all", "printf '%s\\r\\n' process_id:0 role:" + role);
        redis.on("* SET *", "echo \"$request\"");

        Fields sections =
                Fields.ofSections(redis.cli().ask(container.state(), FakeContainer.POD, ServerDetails.SCRIPT));

        assertThat(sections.text("write").strip()).isEqualTo(write);
        assertThat(sections.text("init").strip()).isEqualTo("tini");
    }
}
