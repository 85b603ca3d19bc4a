package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Hazard;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordingTest extends SimulatedTest {
    @ParameterizedTest
    @CsvSource({
        "restrat,restart",
        "lsit,list",
        "cluster,clusters",
        "swtichovr,switchover",
        "reconf,reconfigure",
        "Stop,stop",
        "wroker,worker"
    })
    void theNearestVerbIsSuggested(String typed, String meant) {
        assertThat(refuse(typed + " db"))
                .isEqualTo("dbops: there is no verb '" + typed + "'; did you mean '" + meant + "'?\n");
    }

    @Test
    void aWordThatIsNearNoVerbGetsNoGuess() {
        assertThat(refuse("drop db")).contains("see 'dbops --help'");
    }

    @Test
    void listSaysWhatChangedInEveryNamespace() {
        namespace.create(Manifests.cluster("listed", 1));
        Stream.of(
                        "scale listed --replicas 3",
                        "switchover listed",
                        "upgrade listed --image example/db:2",
                        "reconfigure listed --set log_level=debug",
                        "expand listed --size 2Gi")
                .forEach(this::succeed);

        assertThat(SANDBOX.dbops("list", "listed", "-A").out())
                .contains(
                        "replicas 1 -> 3",
                        "primary listed-0 -> listed-",
                        "image example/db:2, was image example/db:1",
                        "log_level: info -> debug",
                        "to 2Gi");
        assertThat(SANDBOX.dbops("list", "listed").out()).contains("No operations");
    }

    @Test
    void completionOffersTheValuesOfOptions() {
        assertThat(SANDBOX.dbops("completion").out())
                .contains(
                        "\"text\" \"json\"",
                        "\"start\" \"primary\"",
                        "\"data-loss\"",
                        "\"reload\" \"rolling\"",
                        "\"NodePort\"",
                        "\"Succeed\"");
    }

    @Test
    void aRefusalIsPrintedOnceAndStillShownLater() {
        StatefulSet set = Manifests.database("db", "db", 1);
        set.getSpec().setVolumeClaimTemplates(List.of());
        namespace.create(Manifests.configuration("db"), set);
        String id = namespace.name();

        Outcome refused = SANDBOX.dbops("stop", "db", "-n", id, "--id", id);

        String hazard = status(id).hazards().stream()
                .filter(Hazard::refuses)
                .findFirst()
                .orElseThrow()
                .message();
        assertThat(refused.out()).doesNotContain(hazard);
        assertThat(refused.err()).containsOnlyOnce(hazard);
        assertThat(SANDBOX.dbops("status", id).out()).containsOnlyOnce(hazard);
        assertThat(SANDBOX.dbops("watch", id).out()).containsOnlyOnce(hazard);
    }

    @Test
    void onlyABugHasAStackTraceInTheHistory() {
        namespace.create(Manifests.cluster("db", 2));
        Given.switchoverCommand(namespace, "[false]");

        String id = fail("switchover db").id();

        assertThat(SANDBOX.temporal().client().fetchHistory(id).getHistory().toString())
                .contains("application_failure_info")
                .doesNotContain("stack_trace");
        assertThat(Payloads.converter()
                        .exceptionToFailure(new IllegalStateException("a bug"))
                        .getStackTrace())
                .contains("WordingTest");
    }
}
