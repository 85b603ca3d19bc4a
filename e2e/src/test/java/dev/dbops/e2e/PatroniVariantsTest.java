package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.conformance.Manifest;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Situations that need a PostgreSQL cluster of their own. */
class PatroniVariantsTest {
    private final Lab lab = new Lab();
    private final Postgres pg = new Postgres(lab);

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void scalingOutAndInMovesThePrimaryOffTheHighestOrdinalAndLosesNoWrite() {
        lab.with("pg", Lab.manifest("patroni"));
        lab.dbops("switchover", "pg", "--candidate", "pg-2").expect(0);

        lab.ledger.addFlags("--members", "4");
        lab.ledger.losesNothing("pg", "scale", "pg", "--replicas", "4");
        lab.ledger.losesNothing("pg", "switchover", "pg", "--candidate", "pg-3");
        assertThat(lab.dbops("scale", "pg", "--replicas", "2", "--dry-run")
                        .expect(0)
                        .out())
                .contains("PVCs of pg-2, pg-3 are left behind");
        lab.ledger.losesNothing("pg", "scale", "pg", "--replicas", "2");

        assertThat(lab.uids("pg")).containsOnlyKeys("pg-0", "pg-1");
        assertThat(lab.kubectl("get", "pvc")).contains("data-pg-3");
        assertThat(lab.dbops("switchover", "pg", "--candidate", "pg-3")
                        .expect(2)
                        .err())
                .contains(
                        "there is no member pg-3",
                        "valid candidates: " + pg.replicas().get(0));
    }

    @Test
    void aWorkerThatDiesJustAfterTheDatabaseTookTheRequestCausesNoFlipBack() {
        lab.with("pg", Lab.manifest("patroni").replace("replicas: 3", "replicas: 2"));
        int timeline = pg.timeline();
        try (LabWorker worker = new LabWorker(Map.of())) {
            lab.use(worker);
            lab.exec("pg-0", "pkill -STOP -f '[c]heckpointer'"); // keeps the request open until the worker is dead
            String id = lab.detach("switchover", "pg");
            Shell.eventually(() -> assertThat(pg.switchoverRequests("pg-0")).isOne());

            worker.kill();
            lab.exec("pg-0", "pkill -CONT -f '[c]heckpointer'");
            worker.start();

            lab.byId("watch", id).expect(0);
            assertThat(lab.primary("pg")).isEqualTo("pg-1");
            assertThat(pg.timeline()).isEqualTo(timeline + 1);
        }
    }

    /** As in Spilo: the file is written at each start, holds the API's login, and runs under "runsv patroni". */
    @Test
    void aGeneratedFileGivesItsLoginAndItsParametersAreRefusedWithWhereToChangeThem() {
        Manifest spilo = Manifest.of("patroni")
                .on("trixie")
                .edit("replicas: 3", "replicas: 2")
                .edit("use_pg_rewind: true", "$0, parameters: {shared_buffers: 40MB}")
                .edit("volumeMounts: \\[", "$0{name: home, mountPath: /home/postgres}, ")
                .edit("volumes: \\[", "$0{name: home, emptyDir: {}}, ")
                .edit("( +)command: .*", """
                        $1command:
                        $1  - bash
                        $1  - -c
                        $1  - |
                        $1    cd /home/postgres
                        $1    sed -e 's/{unix_socket/{shared_buffers: 24MB, unix_socket/' /settings/patroni.yaml \\\\
                        $1      -e 's/restapi: {/&authentication: {username: api, password: word}, /' >postgres.yml
                        $1    echo 'patroni /home/postgres/postgres.yml & wait' >patroni
                        $1    exec -a runsv bash patroni""");
        lab.with("pg", spilo.yaml());
        assertThat(lab.exec("pg-0", "tr '\\0' ' ' </proc/1/cmdline")).isEqualTo("runsv patroni");

        assertThat(lab.dbops("reconfigure", "pg", "--set", "shared_buffers=64MB")
                        .expect(2)
                        .err())
                .contains("set postgresql.parameters.shared_buffers in the pod template's variable SPILO_CONFIGURATION")
                .doesNotContain("--file");
        assertThat(lab.audit.writes()).isEmpty();
        lab.ledger.losesNothing("pg", "switchover", "pg");
    }

    @Test
    void aRestApiThatNeedsAPasswordAndAClientCertificateWorks(@TempDir Path folder) {
        Shell.run(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-subj",
                        "/CN=pg",
                        "-keyout",
                        folder + "/tls.key",
                        "-out",
                        folder + "/tls.crt")
                .expect(0);
        lab.kubectl("create", "secret", "generic", "tls", "--from-file", folder.toString());
        lab.with(
                "pg",
                Lab.manifest("patroni")
                        .replace("replicas: 3", "replicas: 2")
                        .replace("restapi: {listen: \"0.0.0.0:8008\"}", """
                        ctl: {insecure: true, certfile: /tls/tls.crt, keyfile: /tls/tls.key}
                            restapi: {listen: "0.0.0.0:8008", certfile: /tls/tls.crt, keyfile: /tls/tls.key, cafile: /tls/tls.crt, verify_client: required}""")
                        .replace("- {name: PATRONI_SCOPE, value: pg}", """
                        - {name: PATRONI_SCOPE, value: pg}
                                    - {name: PATRONI_RESTAPI_USERNAME, value: admin}
                                    - {name: PATRONI_RESTAPI_PASSWORD, valueFrom: {secretKeyRef: {name: pg, key: password}}}""")
                        .replace("httpGet: {path: /readiness, port: 8008}", "tcpSocket: {port: 5432}")
                        .replace("volumeMounts: [", "volumeMounts: [{name: tls, mountPath: /tls}, ")
                        .replace("volumes: [", "volumes: [{name: tls, secret: {secretName: tls}}, "));

        String id = lab.dbops("switchover", "pg", "-o", "json")
                .expect(0)
                .json()
                .path("id")
                .asText();

        assertThat(pg.sql("pg-1", "select pg_is_in_recovery()")).isEqualTo("f");
        assertThat(lab.historyText(id)).contains("pg-1").doesNotContain("lab-only-password");
    }
}
