package dev.dbops.e2e.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** PgBouncers that are deployed otherwise. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PoolerLayoutsTest {
    private static final String OWN =
            ", labels: {app.kubernetes.io/instance: pg, app.kubernetes.io/component: pgbouncer}";
    private static final String FALLBACK = "* = host=pg-primary";
    private static final String SHARED =
            "postgres = host=pg-primary\n    my-app = host=pg-primary dbname=postgres\n    other = host=replicas dbname=postgres";

    private Pooled pg;

    @BeforeAll
    void deploy() {
        pg = Pooled.in(new Lab(), yaml -> yaml.replace(OWN, ""));
        pg.lab().apply("""
                apiVersion: v1
                kind: Service
                metadata: {name: replicas}
                spec: {selector: {app.kubernetes.io/instance: pg, role: replica}, ports: [{port: 5432}]}
                ---
                apiVersion: v1
                kind: Service
                metadata: {name: headless}
                spec: {clusterIP: None, selector: {app.kubernetes.io/instance: pg, role: master}}
                """);
    }

    @AfterAll
    void remove() {
        pg.close();
    }

    @Test
    void ofASharedPoolerOnlyOurDatabasesAreHeld() {
        redeploy(yaml -> yaml.replace(FALLBACK, SHARED));
        String pod = pg.pods().get(0);
        pg.console(pod, "PAUSE \"my-app\"");

        assertThat(switchOverFlawlessly()).contains("will pause the clients of my-app, postgres");

        assertThat(pg.lab().kubectl("logs", pod))
                .contains("PAUSE 'postgres'", "RESUME 'postgres'")
                .doesNotContain("'other'", "PAUSE command", "RESUME 'my-app'");
    }

    @Test
    void withNoSocketAnAdministratorOfItsOwnFileLogsIn() {
        redeploy(
                yaml -> yaml.replace(
                                "listen_addr = *",
                                "listen_addr = *\n    unix_socket_dir =\n    %include /settings/more.ini")
                        .replace(
                                "  userlist.txt: |",
                                "  more.ini: \"admin_users = boss\\r\\n\"\n  userlist.txt: |\n    \"boss\" \"it's \"\"mine\"\"\""));

        switchOverFlawlessly();

        assertThat(pg.lab().kubectl("logs", pg.pods().get(0))).contains("PAUSE command issued");
    }

    @Test
    void withBusyboxAloneSignalsHoldIt() {
        redeploy(yaml -> onBusybox(yaml).replace("replicas: 2", "replicas: 1"));

        switchOverFlawlessly();

        assertThat(pg.lab().kubectl("logs", pg.pods().get(0))).contains("got SIGUSR1", "got SIGUSR2");
    }

    @Test
    void signalsAreNotUsedWhereTheyWouldHoldOtherDatabases() {
        redeploy(yaml -> onBusybox(yaml).replace(FALLBACK, SHARED));

        assertThat(refusal()).contains("serves other databases too");
    }

    @Test
    void behindAHeadlessServiceTheHoldOutlastsPgBouncersMemoryOfTheOldAddress() {
        redeploy(yaml -> yaml.replace(FALLBACK, "* = host=headless"));

        switchOverFlawlessly();
    }

    @Test
    void sessionPoolingIsForeseenAndNamed() {
        redeploy(yaml -> yaml.replace("pool_mode = transaction", ""));

        pg.clients()
                .during(() -> assertThat(pg.status(1, "switchover", "pg", "--require-pooler-hold")
                                .toString())
                        .contains(
                                "works only if they all disconnect",
                                "under session pooling, a connection of postgres",
                                "(pgbench)"))
                .flawless();
    }

    @Test
    void aReadOnlyPoolerNeedsNoHold() {
        redeploy(yaml -> yaml.replace(FALLBACK, "* = host=replicas"));

        assertThat(pg.succeed("switchover", "pg", "--require-pooler-hold")
                        .path("warnings")
                        .toString())
                .contains("routes only to the replicas")
                .doesNotContain("PgBouncer is not paused while");
    }

    @Test
    void aPoolerThatLeadsElsewhereOrDoesNotExistIsExplained() {
        redeploy(yaml -> yaml.replace(FALLBACK, "* = host=absent"));
        assertThat(refusal()).contains("was seen to arrive at");

        pg.lab().kubectl("annotate", "--overwrite", "sts/pg", "dbops.dev/pooler=deployment/absent");
        assertThat(refusal()).contains("deployment/absent, which does not exist");
    }

    private String refusal() {
        return pg.status(2, "switchover", "pg", "--require-pooler-hold")
                .path("message")
                .asText();
    }

    private String switchOverFlawlessly() {
        StringBuilder warnings = new StringBuilder();
        pg.clients()
                .during(() -> warnings.append(
                        pg.succeed("switchover", "pg", "--require-pooler-hold").path("warnings")))
                .flawless();
        return warnings.toString();
    }

    /** As an Alpine image is: no psql, no bash, and here a root that cannot be written. */
    private static String onBusybox(String yaml) {
        return yaml.replace("      containers:", """
                      initContainers:
                        - name: copy
                          image: lab.local/trixie:1
                          command: [sh, -c, 'cp /usr/sbin/pgbouncer $(ldd /usr/sbin/pgbouncer | grep -o "/[^ ]*") /lib64-copy']
                          volumeMounts: [{name: program, mountPath: /lib64-copy}]
                      containers:
                """.stripTrailing())
                .replace("image: lab.local/trixie:1\n          command: [/usr/sbin/pgbouncer,", """
                        image: lab.local/busybox:1
                                  env: [{name: LD_LIBRARY_PATH, value: /lib64}]
                                  securityContext: {readOnlyRootFilesystem: true}
                                  command: [/lib64/pgbouncer,""")
                .replace("listen_addr = *", "listen_addr = *\n    unix_socket_dir =")
                .replace("mountPath: /settings}", "mountPath: /settings}, {name: program, mountPath: /lib64}")
                .replace("volumes: [", "volumes: [{name: program, emptyDir: {}}, ");
    }

    private void redeploy(UnaryOperator<String> change) {
        pg.lab().kubectl("delete", "deployment/pgbouncer", "--cascade=foreground");
        pg.lab()
                .apply(change.apply(Lab.manifest("pgbouncer")
                        .replace(OWN, "")
                        .replace("seconds: 2", "seconds: 0")
                        .replace("      containers:", "      terminationGracePeriodSeconds: 1\n      containers:")));
        pg.lab().kubectl("annotate", "--overwrite", "sts/pg", "dbops.dev/pooler=deployment/pgbouncer");
        pg.lab().kubectl("rollout", "status", "deployment/pgbouncer", "--timeout=2m");
        pg.lab().awaitHealthy("pg");
    }
}
