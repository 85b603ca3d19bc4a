package dev.dbops.e2e.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.kubernetes.Pods;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CloudNativePgRebuildTest {
    @Test
    void anInstanceThatCannotStartGivesWayToANewOne() {
        try (Deployed database = new Deployed(RealOperator.subject(2), new Lab(), Optional.empty())) {
            Lab lab = database.lab;
            database.awaitHealthy();
            String primary = database.primaryOfWhole().name();
            String replica = primary.equals("pg-1") ? "pg-2" : "pg-1";
            String claims = "jsonpath={.items[*].metadata.uid}";
            String kept = lab.kubectl("get", "pvc", "-l", "cnpg.io/instanceName=" + primary, "-o", claims);
            String discarded = lab.kubectl("get", "pvc", "-l", "cnpg.io/instanceName=" + replica, "-o", claims);
            lab.exec(replica, "rm -r $PGDATA/base $PGDATA/global");
            lab.kubectl("delete", "pod", replica, "--grace-period=1");
            // The instance manager runs on, with no PostgreSQL.
            Shell.eventually(() -> assertThat(lab.pods("pg"))
                    .anyMatch(pod ->
                            Pods.name(pod).equals(replica) && Pods.running(pod, "postgres") && !Pods.ready(pod)));

            database.isRefused("it is the primary", "rebuild", "--member", primary);
            database.losesNothing(
                    "rebuild",
                    () -> System.out.println(database.dbops("rebuild", "--member", replica)
                            .expect(0)
                            .all()));

            assertThat(database.primaryOfWhole().name()).isEqualTo(primary);
            assertThat(lab.kubectl("get", "pvc", "-o", claims).split(" "))
                    .hasSize(2)
                    .contains(kept)
                    .doesNotContain(discarded);
        }
    }
}
