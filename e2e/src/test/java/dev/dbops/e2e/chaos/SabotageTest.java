package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ledger can go red: a worker whose Sentinel handover does not hold writes loses some. */
class SabotageTest {
    private static final String SCRIPT = "dev/dbops/engine/sentinel/handover.sh";

    @Test
    void withTheHoldOnWritesRemovedTheLedgerShowsALoss(@TempDir Path overrides) throws IOException {
        String script = Files.readString(Shell.ROOT.resolve("activities/src/main/resources/" + SCRIPT));
        String sabotaged = script.replaceFirst("(?m)^.*redis \"\\$primary\" CLIENT PAUSE.*\\n", "");
        assertThat(sabotaged).isNotEqualTo(script);
        Files.createDirectories(overrides.resolve(SCRIPT).getParent());
        Files.writeString(overrides.resolve(SCRIPT), sabotaged);

        try (LabWorker worker = new LabWorker(Map.of("DBOPS_JAVA_OPTS", "-Xbootclasspath/a:" + overrides));
                Lab lab = new Lab(worker)) {
            lab.with("cache", Lab.manifest("sentinel"));
            String twice = "for each in 1 2; do \"$0\" switchover cache -n " + lab.namespace + "; done; true";

            assertThat(lab.ledger
                            .run("cache", 3, List.of("sh", "-c", twice, Lab.DBOPS))
                            .path("lost")
                            .asInt())
                    .isPositive();
        }
    }
}
