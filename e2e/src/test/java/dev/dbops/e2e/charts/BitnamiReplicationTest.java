package dev.dbops.e2e.charts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.AuditLog;
import dev.dbops.e2e.Lab;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bitnami's postgresql and mysql with architecture=replication, which puts the replicas in a StatefulSet of their own. */
class BitnamiReplicationTest {
    @ParameterizedTest
    @CsvSource({"postgresql, pg, read, work_mem=16MB", "mysql, mysql, secondary, max_connections=180"})
    void theReplicasGoFirstAndAreRebuiltByTheirOwnScripts(String name, String client, String replicas, String setting) {
        Chart.fetched(name);
        String primary = "bn-" + name + "-primary";
        String replica = "bn-" + name + "-" + replicas + "-0";
        try (Lab lab = new Lab()) {
            (client.equals("pg") ? Chart.BITNAMI_POSTGRESQL : Chart.BITNAMI_MYSQL)
                    .set("architecture=replication")
                    .deploy(lab, Chart.ANY_VOLUME);
            lab.kubectl("wait", "--for=jsonpath={.status.readyReplicas}=1", "statefulsets", "--all", "--timeout=5m");
            lab.awaitHealthy("bn");
            lab.ledger.addFlags("--fixed", "--host", primary);
            AuditLog audit = lab.audit.fromNow();

            lab.ledger.losesNothing(client, "upgrade", "bn", "--image", "lab.local/bitnami/" + name + ":2");
            lab.ledger.losesNothing(client, "reconfigure", "bn", "--set", setting);
            assertThat(audit.writes())
                    .filteredOn(write -> write.contains("eviction"))
                    .containsExactly("create pods/eviction " + replica, "create pods/eviction " + primary + "-0");

            lab.ledger.losesNothing(client, "rebuild", "bn", "--member", replica);
            assertThat(lab.dbops("switchover", "bn").expect(2).err()).contains("the deployment fixes the roles");
        }
    }
}
