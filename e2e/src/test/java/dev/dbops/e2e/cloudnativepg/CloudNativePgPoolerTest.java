package dev.dbops.e2e.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Pgbench;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CloudNativePgPoolerTest {
    @Test
    void noClientOfItsPoolerFailsWhenThePrimaryMovesOrRestarts() {
        RealOperator.subject(2);
        try (Lab lab = new Lab()) {
            new RealOperator(2).deploy(lab, Optional.empty());
            lab.kubectl("wait", "--for=condition=Ready", RealOperator.CLUSTER, "--timeout=7m");
            Pgbench clients = new Pgbench(lab, "pg-pooler");
            lab.awaitHealthy("pg");

            clients.during(() -> assertThat(
                            lab.dbops("switchover", "pg", "--dry-run").expect(0).all())
                    .contains("the password of postgres (Secret pg-superuser) a new salt")
                    .doesNotContain("pg-app"));
            String hash = clients.sql("select rolpassword from pg_authid where rolname = 'postgres'");
            lab.kubectl("patch", "secret/pg-superuser", "-p", "{\"stringData\":{\"password\":\"" + hash + "\"}}");

            for (String operation : List.of(
                    "switchover pg",
                    "restart pg --component postgresql",
                    "reconfigure pg --component postgresql --set max_connections=80")) {
                clients.during(() -> assertThat(lab.dbops((operation + " --require-pooler-hold").split(" ", -1))
                                        .expect(0)
                                        .all())
                                .contains("clients were paused for"))
                        .flawless();
            }
        }
    }
}
