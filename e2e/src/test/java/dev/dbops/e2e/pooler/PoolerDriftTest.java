package dev.dbops.e2e.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Pgbench;
import dev.dbops.e2e.Shell;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** PgBouncers that are stopped, moved or tuned in ways that get in the way of a hold. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PoolerDriftTest {
    private static final String FALLBACK = "* = host=pg-primary";
    private static final String SHARED = "postgres = host=pg-primary\n    other = host=absent";
    private static final String TAINT = "lab.local/reserved";

    private Pooled pg;

    @BeforeAll
    void deploy() {
        pg = Pooled.in(new Lab(), UnaryOperator.identity());
    }

    @AfterAll
    void remove() {
        pg.close();
    }

    @Test
    void aPodThatGetsSigtermInTheHoldIsEndedAndDeclared() {
        redeploy(UnaryOperator.identity());
        String pod = pg.pods().get(0);

        Pgbench.Result result = pg.clients().during(() -> {
            pg.lab()
                    .exec(
                            pod,
                            "(until ls /dev/shm/dbops-hold-*.*; do sleep 0.05; done; sleep 0.5; kill 1) >/dev/null 2>&1 &");
            assertThat(pg.succeed("switchover", "pg").path("warnings").toString())
                    .contains("clients-not-held: PgBouncer in " + pod + " shut down during the pause");
        });

        assertThat(result.lost()).isZero();
        assertThat(pg.pods()).noneMatch(pg::paused);
    }

    @Test
    void aPodThatIsTerminatingIsWaitedOut() {
        redeploy(yaml -> yaml.replace("terminationGracePeriodSeconds: 1", "terminationGracePeriodSeconds: 55"));
        String old = pg.pods().get(0);
        String address = pg.lab()
                .kubectl("get", "pod", old, "-o", "jsonpath={.status.podIP}")
                .strip();
        pg.clients()
                .sh("psql -XAtq -h " + address + " -p 6432 -c 'select 1' -c '\\! sleep 600' >stays 2>&1 &\n"
                        + "until grep -qs 1 stays; do sleep 0.1; done");
        pg.lab().kubectl("delete", "pod", old, "--wait=false");

        assertThat(pg.succeed("switchover", "pg").path("warnings").toString())
                .contains(old + " is terminating, so dbops first waits for it to go")
                .doesNotContain("PgBouncer is not paused while");

        assertThat(pg.lab().kubectl("get", "pods", "-o", "name")).doesNotContain(old);
    }

    @Test
    void minPoolSizeOnASharedPoolerCostsNoClient() {
        redeploy(yaml ->
                yaml.replace(FALLBACK, SHARED).replace("listen_addr = *", "listen_addr = *\n    min_pool_size = 2"));
        switchOverFlawlessly();
        assertThat(pg.console(pg.pods().get(0), "SHOW CONFIG"))
                .contains("\nmin_pool_size|2|", "server_login_retry|15|");
        assertThat(pg.lab().kubectl("logs", pg.pods().get(0))).contains("PAUSE 'postgres'");

        redeploy(yaml -> yaml.replace(FALLBACK, SHARED.replace("pg-primary", "pg-primary min_pool_size=2")));
        switchOverFlawlessly();
    }

    @Test
    void aPodWhoseAddressIsTranslatedIsHeld() {
        Shell.run(Shell.ROOT.resolve("e2e/lab").toString(), "add-node", TAINT + "=drain:NoSchedule")
                .expect(0);
        redeploy(yaml -> yaml.replace("      containers:", "      nodeName: lab-2\n      containers:"));

        switchOverFlawlessly();

        // A server that rejects the trial login leaves only the Service's selector as proof.
        for (String member : List.of("pg-0", "pg-1", "pg-2")) {
            pg.lab().exec(member, """
                    sed -i 's/^host all all all/host all postgres all/' /data/pgdata/pg_hba.conf
                    kill -HUP "$(head -1 /data/pgdata/postmaster.pid)" """);
        }
        switchOverFlawlessly();
    }

    private void switchOverFlawlessly() {
        pg.clients()
                .during(() -> {
                    JsonNode status = pg.succeed("switchover", "pg", "--require-pooler-hold");
                    assertThat(status.at("/steps/0/message").asText()).contains("clients were paused for");
                    assertThat(status.path("warnings").toString()).doesNotContain("expired after");
                })
                .flawless();
    }

    private void redeploy(UnaryOperator<String> change) {
        pg.lab().kubectl("delete", "deployment/pgbouncer", "--cascade=foreground");
        pg.lab()
                .apply(change.apply(Lab.manifest("pgbouncer")
                        .replace("seconds: 2", "seconds: 0")
                        .replace("      containers:", "      terminationGracePeriodSeconds: 1\n      containers:")));
        pg.lab().kubectl("rollout", "status", "deployment/pgbouncer", "--timeout=3m");
        pg.lab().awaitHealthy("pg");
    }
}
