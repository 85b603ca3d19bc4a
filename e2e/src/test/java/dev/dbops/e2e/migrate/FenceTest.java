package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The fence's SQL by itself, for orders of events that a whole migration meets only by chance. */
class FenceTest {
    private static final String SWAP =
            "activities/src/main/resources/dev/dbops/engine/postgres/migration/swap-fence.sql";

    @Test
    void aFenceThatHasLapsedCanBeLiftedButNotMadeFirm() throws IOException {
        try (Lab lab = new Lab().with("pg", Lab.manifest("postgres"))) {
            swap(lab, "", "provisional a").expect(0);
            assertThat(swap(lab, "provisional b", "").err()).contains("the fence has been changed meanwhile");
            swap(lab, "provisional a", "").expect(0);

            swap(lab, "provisional a", "").expect(0);
            assertThat(swap(lab, "provisional a", "a").err()).contains("the fence has been changed meanwhile");
        }
    }

    private static Shell.Result swap(Lab lab, String expected, String next) throws IOException {
        String sql = "set dbops.expected = '%s'; set dbops.next = '%s';\n".formatted(expected, next)
                + Files.readString(Shell.ROOT.resolve(SWAP));
        String psql = "psql -h /tmp -U postgres -v ON_ERROR_STOP=1";
        return Shell.run(
                Map.of(),
                sql,
                List.of("kubectl", "-n", lab.namespace, "exec", "-i", "deployment/pg", "--", "sh", "-c", psql));
    }
}
