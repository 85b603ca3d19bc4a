package dev.dbops.e2e.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Pgbench;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.conformance.PlainSubjects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A PostgreSQL that has no standby to switch over to, behind PgBouncer. */
class StandaloneRestartTest {
    @ParameterizedTest
    @CsvSource({"StatefulSet, postgresql", "Deployment, pg"})
    void noClientFailsInARestartOrAResize(String kind, String component) {
        Manifest postgres = kind.equals("Deployment") ? Manifest.of("postgres") : PlainSubjects.ONE_POSTGRES;
        try (Lab lab = new Lab().with("pg", postgres.yaml() + "---\n" + Lab.manifest("pgbouncer"))) {
            new Pgbench(lab, Pooled.SERVICE)
                    .during(() -> {
                        assertThat(lab.dbops("restart", "pg", "--component", component, "--require-pooler-hold")
                                        .expect(0)
                                        .all())
                                .contains("will pause its clients", "the primary was down for");
                        lab.dbops("resize", "pg", "--component", component, "--memory", "333Mi")
                                .expect(0);
                    })
                    .flawless();
        }
    }
}
