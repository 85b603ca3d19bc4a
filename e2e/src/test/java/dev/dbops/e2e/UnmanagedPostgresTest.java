package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.conformance.Manifest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One PostgreSQL, in a Deployment. */
class UnmanagedPostgresTest {
    /** The PVC is one level above the directory that the image declares a VOLUME. */
    static final Manifest BELOW_A_VOLUME =
            Manifest.of("postgres").edit("mountPath: /var/lib/postgresql/data", "mountPath: /var/lib/postgresql");

    private final Lab lab = new Lab();

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    @Tag("core")
    void inADeploymentTheOldPodEndsBeforeTheNewOneStarts() {
        lab.with("pg", Manifest.of("postgres").yaml());
        lab.ledger.addFlags("--host", "pg-primary");
        String strategy = lab.kubectl("get", "deployment", "pg", "-o", "jsonpath={.spec.strategy}");

        lab.ledger.losesNothing("pg", "restart", "pg");
        lab.ledger.losesNothing("pg", "upgrade", "pg", "--image", "lab.local/postgres:2");

        assertThat(lab.kubectl("get", "deployment", "pg", "-o", "jsonpath={.spec.strategy}"))
                .isEqualTo(strategy);
        assertThat(lab.dbops("describe", "pg").out()).contains("engine postgresql", "healthy");
        assertThat(lab.dbops("scale", "pg", "--replicas", "2").expect(2).err())
                .contains("must never share a directory");
    }

    @Test
    void aVariableThatNowLeadsToAnotherDirectoryIsRefused() {
        String settings =
                "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: pg}, data: {PGDATA: /var/lib/postgresql/data/pgdata}}\n";
        lab.with(
                "pg",
                Manifest.of("postgres")
                                .edit("env: .*", "envFrom: [{configMapRef: {name: pg}}]")
                                .yaml()
                        + settings);
        lab.dbops("restart", "pg", "--dry-run").expect(0);

        lab.apply(settings.replace("pgdata", "other"));

        assertThat(lab.dbops("restart", "pg").expect(2).err()).contains("data-loss", "PGDATA points elsewhere");
    }

    @Test
    void anOlderCopyOfTheFilesIsFoundThoughItsWalHasPassedTheRecordedLsn() {
        String restore =
                "if [ -d $PGDATA.old ]; then rm -r $PGDATA $PGDATA.old/postmaster.pid; mv $PGDATA.old $PGDATA; echo 'create table seed as select generate_series(1, 20000)' | $as postgres --single postgres; fi";
        lab.with("pg", Manifest.of("postgres").yaml().replace("exec $as postgres", restore + "; exec $as postgres"));
        lab.kubectl(
                "exec",
                "deployment/pg",
                "--",
                "sh",
                "-ec",
                "sql() { psql -h 127.0.0.1 -U postgres -c \"$1\"; }; sql checkpoint; cp -a $PGDATA $PGDATA.old; sql 'create table orders as select 1'");
        lab.dbops("stop", "pg").expect(0);

        assertThat(lab.dbops("start", "pg").expect(1).all())
                .contains("data is missing", "rolled back and written to since");
    }

    @Test
    void aLibraryThatTheNextStartWouldNotFindIsRefused() {
        lab.with("pg", Manifest.of("postgres").yaml());
        String preload = "psql -h 127.0.0.1 -U postgres -c 'alter system set shared_preload_libraries = %s'";

        lab.kubectl("exec", "deployment/pg", "--", "sh", "-c", preload.formatted("auto_explain"));
        lab.dbops("restart", "pg", "--dry-run").expect(0);

        lab.kubectl("exec", "deployment/pg", "--", "sh", "-c", preload.formatted("auto_explain, absent"));
        assertThat(lab.dbops("restart", "pg").expect(2).err()).contains("blocks-writes", "postgresql.auto.conf line");
    }

    @Test
    void aPendingChangeOfWhereTheServerListensIsRefused() {
        lab.with("pg", Manifest.of("postgres").yaml());

        lab.kubectl(
                "exec",
                "deployment/pg",
                "--",
                "sh",
                "-c",
                "psql -h 127.0.0.1 -U postgres -c 'alter system set port = 5433'");

        assertThat(lab.dbops("restart", "pg").expect(2).err()).contains("blocks-writes", "another port");
    }

    @Test
    void aVolumeOfTheImageBelowThePvcAndAnotherMajorVersionAreRefused() {
        lab.with("pg", BELOW_A_VOLUME.yaml());

        assertThat(lab.dbops("restart", "pg").expect(2).err())
                .contains("data-loss", "the image declares /var/lib/postgresql/data as a VOLUME");
        assertThat(lab.dbops("upgrade", "pg", "--image", "lab.local/postgres:17.2", "--accept", "data-loss")
                        .expect(2)
                        .err())
                .contains("only version 15 can open the data");
        assertThat(lab.audit.writes()).isEmpty();
    }
}
