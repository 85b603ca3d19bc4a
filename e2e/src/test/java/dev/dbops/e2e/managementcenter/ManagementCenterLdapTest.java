package dev.dbops.e2e.managementcenter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ManagementCenterLdapTest {
    private static final String ADD = "mc-conf.sh cluster add";
    private static final String RESET = "hz-mc conf security reset";
    private static final String CONFIGURE = "hz-mc conf ldap configure";
    private static final String CREATE = "hz-mc conf user create";
    private static final String PASSWORD = "hunter2 $(id) `id` $HOME";

    @RegisterExtension
    static final CenterLab lab = new CenterLab();

    @Test
    void t19WorkerKilledBetweenTheTwoStepsIsReplaced() {
        lab.secret("credentials", Map.of("username", "cn=admin", "password", PASSWORD));
        Center center = lab.center("resumed")
                .create("hazelcastClusters: [{address: a}]\n"
                        + CenterLab.ldap("credentials").replace("cn={0}", "cn={0}$(JAVA_OPTS)`id`"));
        center.awaitPhase("Pending", "step 1 of 2");
        lab.killWorkers();
        center.await("StatefulSet", "/status/readyReplicas", "1");
        assertThat(center.get("ManagementCenter", "/status/configured")).isEqualTo("false");
        String firstStep = center.get("StatefulSet").toString() + center.get("Pod");

        lab.startWorker();

        assertThat(center.awaitPhase("Configuring", "step 2 of 2")
                        .path("configured")
                        .asBoolean())
                .isTrue();
        center.awaitPhase("Running");
        assertThat(center.commands()).containsExactly("start", ADD, RESET, CONFIGURE, "start", ADD);
        assertThat(center.read("/data/commands")).contains("--user-search-filter=cn={0}$(JAVA_OPTS)`id` ");
        assertThat(center.read("/data/arguments")).contains("--ldap-password=" + PASSWORD);
        String history = lab.history(center);
        assertThat(history).contains("step 1 of 2");
        assertThat(firstStep
                        + history
                        + lab.workerLogs()
                        + center.get("ManagementCenter")
                        + center.read("/data/commands"))
                .doesNotContain("hunter2", Base64.getEncoder().encodeToString(PASSWORD.getBytes(UTF_8)));
    }

    @Test
    void newPasswordThenNewClaimThenRemovalEachTakeTheirSteps() {
        lab.secret("rotating", Map.of("username", "cn=admin", "password", "old"));
        Center center = lab.center("changing").create(CenterLab.ldap("rotating"));
        center.awaitPhase("Running");

        lab.secret("rotating", Map.of("username", "cn=admin", "password", "new"));
        center.awaitPhase("Pending", "setting up LDAP");
        center.awaitPhase("Running");
        assertThat(center.commands())
                .containsExactly("start", RESET, CONFIGURE, "start", "start", RESET, CONFIGURE, "start");
        assertThat(center.read("/data/arguments")).contains("--ldap-password=new");

        center.delete("PersistentVolumeClaim");
        center.delete("Pod");
        center.awaitPhase("Configuring");
        center.awaitPhase("Running");
        assertThat(center.commands()).containsOnlyOnce(CONFIGURE);

        JsonNode status = center.edit("securityProvider: null").awaitPhase("Running");
        assertThat(status.path("configured").asBoolean()).isFalse();
        assertThat(center.commands()).endsWith(CONFIGURE, "start", "start", RESET, CREATE, "start", CREATE);
        assertThat(center.read("/data/arguments")).contains("--password=" + center.adminPassword());
    }

    @Test
    void withoutPersistenceTheRunningPodHasLdap() {
        lab.secret("fleeting", Map.of("username", "cn=admin", "password", "secret"));
        Center center = lab.center("ephemeral").create("persistence: {enabled: false}\n" + CenterLab.ldap("fleeting"));
        assertThat(center.awaitPhase("Running").path("configured").asBoolean()).isTrue();
        assertThat(center.commands()).containsExactly("start", RESET, CONFIGURE);
    }
}
