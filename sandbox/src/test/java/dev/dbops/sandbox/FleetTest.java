package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FleetTest extends SimulatedTest {
    private final String id = "fleet-" + namespace.name();
    private final String selector = " -l fleet=" + namespace.name() + " --id " + id;

    @Test
    void itShowsItsTargetsFirstAndHaltsAtTheBrokenSecond() {
        create(namespace, "a", "b", "c", "d");
        namespace.hold("b-0");

        Outcome rollout = dbops("fleet restart --member-timeout 5s" + selector);

        assertThat(rollout.exit()).as("%s", rollout).isEqualTo(1);
        assertThat(rollout.err()).startsWith("Plan to restart 4 clusters").contains("4. " + namespace.name() + "/d");
        assertThat(phases(rollout.json())).containsExactly("Succeed", "Failed", "Pending", "Pending");
        assertThat(namespace.chronicle().departed()).containsExactly("a-0", "b-0");
        assertThat(status(id + ".1").fleet()).isEqualTo(id);
    }

    @Test
    void theSameIdKeepsItsFirstListAndRefusesAnotherRequest() {
        SimulatedNamespace other = newNamespace();
        create(namespace, "a");
        create(other, "b");
        String[] command = ("fleet scale --replicas 2 -A --canary 1 --parallel 5 -o json" + selector).split(" ");
        assertThat(phases(SANDBOX.dbops(command).json())).containsExactly("Succeed", "Succeed");
        create(namespace, "late");

        Outcome again = SANDBOX.dbops(command);

        assertThat(again.exit()).as("%s", again).isZero();
        assertThat(phases(again.json())).hasSize(2);
        assertThat(other.get(StatefulSet.class, "b").getSpec().getReplicas()).isEqualTo(2);
        assertThat(namespace.get(StatefulSet.class, "late").getSpec().getReplicas())
                .isEqualTo(1);
        assertThat(refuse("fleet stop" + selector)).contains("another request");
    }

    @Test
    void aToleratedFailureLetsTheRestRunButIsNoSuccess() {
        create(namespace, "a", "b");
        succeed("stop a");

        Outcome rollout = dbops("fleet restart --max-failures 1" + selector);

        assertThat(rollout.exit()).isEqualTo(1);
        assertThat(phases(rollout.json())).containsExactly("Failed", "Succeed");
    }

    @Test
    void cancellingReachesTheRunningOperations() {
        create(namespace, "a", "b", "c");
        dbops("fleet stop --approval start --parallel 2 --detach" + selector);
        awaitHeld(1);
        awaitHeld(2);

        assertThat(SANDBOX.dbops("cancel", id).exit()).isZero();

        Outcome report = SANDBOX.dbops("watch", id, "-o", "json");
        assertThat(report.exit()).as("%s", report).isEqualTo(3);
        assertThat(phases(report.json())).containsExactly("Cancelled", "Cancelled", "Pending");
        assertThat(status(id + ".2").phase()).isEqualTo(Phase.CANCELLED);
        assertThat(changes()).isEmpty();
    }

    @Test
    void aHaltWithdrawsOperationsThatStillWait() {
        create(namespace, "a", "b");
        dbops("fleet stop --approval start --parallel 2 --detach" + selector);
        awaitHeld(1);
        awaitHeld(2);

        cancel(id + ".1");

        assertThat(SANDBOX.dbops("watch", id).exit()).isEqualTo(1);
        assertThat(status(id + ".2").phase()).isEqualTo(Phase.CANCELLED);
    }

    @Test
    void aDryRunOrAnAnswerOfNoStartsNothing() {
        create(namespace, "a");

        assertThat(phases(dbops("fleet stop --dry-run" + selector).json())).containsExactly("Pending");
        assertThat(SANDBOX.dbopsAnswering("n", ("fleet stop -A" + selector).split(" "))
                        .exit())
                .isEqualTo(2);

        assertThat(SANDBOX.dbops("status", id).exit()).isEqualTo(2);
    }

    @Test
    void aDryRunPlansEachClusterAndIsRefusedIfOneIs() {
        create(namespace, "a", "b", "c");
        succeed("stop b");
        var before = changes();

        Outcome dryRun = dbops("fleet restart --dry-run" + selector);

        assertThat(dryRun.exit()).as("%s", dryRun).isEqualTo(2);
        assertThat(dryRun.err()).contains("1 of 3 clusters would be refused", namespace.name() + "/b: ");
        assertThat(dryRun.json().path("phase").asText()).isEqualTo("Failed");
        assertThat(phases(dryRun.json())).containsExactly("Pending", "Failed", "Pending");
        assertThat(dryRun.json().at("/clusters/1/refused").asBoolean()).isTrue();
        assertThat(dryRun.json().at("/clusters/2/steps").findValuesAsText("name"))
                .contains("restart c-0");
        assertThat(changes()).isEqualTo(before);
    }

    @Test
    void aDryRunRefusesPostgreSqlsImageForTheValkeyThatTheSelectorAlsoMatches() {
        Map.of("cache", "valkey/valkey:8", "pg", "postgres:17.5").forEach((name, image) -> {
            StatefulSet database = Manifests.database(name, name, 1);
            database.getMetadata().getLabels().put("fleet", namespace.name());
            database.getSpec().getTemplate().getSpec().getContainers().get(0).setImage(image);
            namespace.create(Manifests.configuration(name), database);
        });

        Outcome dryRun = dbops("fleet upgrade --image postgres:17.6 --dry-run" + selector);

        assertThat(dryRun.exit()).as("%s", dryRun).isEqualTo(2);
        assertThat(phases(dryRun.json())).as("%s", dryRun).containsExactly("Failed", "Pending");
        assertThat(dryRun.err()).contains("/cache: ", "postgres:17.6 is an image of");
    }

    @Test
    void thePromptShowsThePlansAndIsNotPutForARunThatWouldHalt() {
        create(namespace, "a", "b");
        succeed("stop b");
        String command = "fleet restart -n " + namespace.name() + selector;

        Outcome halting = SANDBOX.dbopsAnswering("y", command.split(" "));

        assertThat(halting.exit()).as("%s", halting).isEqualTo(2);
        assertThat(halting.out())
                .contains("Refused " + namespace.name() + "/b: ")
                .doesNotContain("Go ahead?");
        assertThat(namespace.chronicle().departed()).doesNotContain("a-0");

        Outcome tolerant = SANDBOX.dbopsAnswering("y", (command + " --max-failures 1").split(" "));

        assertThat(tolerant.out()).containsSubsequence("restart a-0", "Note: ", "Refused ", "Go ahead?");
        assertThat(namespace.chronicle().departed()).contains("a-0");
    }

    @Test
    void aClusterWhosePlanHasChangedSinceThePromptIsRefused() {
        create(namespace, "a", "b");
        namespace.hold("a-0");
        String command = "fleet restart --detach -n " + namespace.name() + selector;
        assertThat(SANDBOX.dbopsAnswering("y", command.split(" ")).exit()).isZero();

        succeed("scale b --replicas 2");
        namespace.release("a-0");

        Outcome report = SANDBOX.dbops("watch", id, "-o", "json");
        assertThat(phases(report.json())).as("%s", report).containsExactly("Succeed", "Failed");
        assertThat(status(id + ".2").message()).contains("no longer the one that was confirmed");
        assertThat(namespace.chronicle().departed()).containsExactly("a-0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fleet stop -l tier=a=b                                  | like tier=staging
            fleet stop -l ,                                         | like tier=staging
            fleet stop -l tier=none                                 | no cluster matches
            fleet list -l tier=a                                    | choose from switchover
            fleet scale -l tier=a                                   | --replicas
            fleet stop db -l tier=a                                 | 'db'
            fleet stop -l tier=a --parallel 0                       | 1 or more
            fleet stop -l tier=a -A                                 | either -n or -A
            fleet resize -l tier=a --memory 9e99                    | is more than 1Pi
            stop db --at 2020-01-01T00:00Z                          | has passed
            stop db --window Sat                                    | Sat 02:00-04:00
            schedule create n --cron often stop db                  | 0 20 * * 1-5
            schedule create n --cron @daily --zone Berlin stop db   | Europe/Berlin
            schedule create n --cron @daily status db               | choose from switchover
            schedule create n --cron @daily stop db                 | there is no cluster db
            list --since yesterday                                  | like 90s
            """)
    void badInputIsRefusedWithWhatWouldBeGood(String command, String words) {
        assertThat(refuse(command)).contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"upgrade db", "fleet upgrade -l tier=a"})
    void aScheduleChecksItsRequestWhenItIsCreated(String operation) {
        Outcome outcome =
                SANDBOX.dbops(("schedule create n --cron @daily -- " + operation + " --image a::2").split(" "));

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("not an image name");
    }

    private void awaitHeld(int number) {
        await(() -> SANDBOX.dbops("status", id + "." + number).exit() == 0);
        awaitStatus(id + "." + number, OperationStatus::awaitsApproval);
    }

    private void create(SimulatedNamespace where, String... names) {
        for (String name : names) {
            StatefulSet database = Manifests.database(name, name, 1);
            database.getMetadata().getLabels().put("fleet", namespace.name());
            where.create(Manifests.configuration(name), database);
        }
    }

    private static List<String> phases(JsonNode rollout) {
        return rollout.path("clusters").findValuesAsText("phase");
    }
}
