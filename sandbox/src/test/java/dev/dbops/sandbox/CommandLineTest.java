package dev.dbops.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest extends SimulatedTest {
    CommandLineTest() {
        namespace.create(Manifests.cluster("db", 2));
    }

    @Test
    void jsonIsOneDocumentWithTheContractsFields() {
        JsonNode operation = dbops("switchover db").json();

        assertThat(Stream.of("type", "namespace", "cluster", "phase", "progress")
                        .map(field -> operation.get(field).asText()))
                .containsExactly("Switchover", namespace.name(), "db", "Succeed", "1/1");
        assertThat(operation.at("/steps/0/status").asText()).isEqualTo("Succeed");
        assertThat(operation.at("/steps/0/message").asText()).contains("db-1 is primary");
        assertThat(operation.at("/lastConfiguration/0/primary").asText()).isEqualTo("db-0");
        assertThat(SANDBOX.dbops("status", operation.get("id").asText(), "-o", "json")
                        .json())
                .isEqualTo(operation);
        assertThat(dbops("list db").json().get("items")).containsExactly(operation);
    }

    @Test
    void pipedProgressIsOnePlainLineAnEvent() {
        Outcome outcome = SANDBOX.dbops("switchover", "db", "-n", namespace.name());

        assertThat(outcome.out())
                .containsSubsequence("Pending", "Creating", "Running 0/1", "Processing", "Succeed 1/1")
                .doesNotContain("\u001b", "[y/N]");
    }

    @Test
    void describeShowsMembersAndRoles() {
        namespace.makeUnready("db-1");

        JsonNode component = dbops("describe db").json().at("/components/0");

        assertThat(component.get("engine").asText()).isEqualTo("profile");
        assertThat(component
                        .get("members")
                        .valueStream()
                        .map(member -> member.get("name").asText() + " "
                                + member.get("role").asText() + " " + member.get("ready")))
                .containsExactly("db-0 primary true", "db-1 replica false");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "restart nope | clusters there: db",
                "describe nope | clusters there: db",
                "restart db --component nope | it has db",
                "restart db --timeout soon | not a duration",
                "restart db --nope | Unknown option",
                "scale db --replicas -1 | between 0 and",
                "scale db --replicas +1 | give the new total",
                "scale db --replicas 0 | use dbops stop",
                "scale db | give one of --replicas",
                "scale db --replicas 1 --offline db-0 | give one of --replicas",
                "scale db --offline db-0 | cannot choose which member leaves",
                "expose db --name vpc | expose is not supported for db",
                "expose db --name vpc --type Public | choose from ClusterIP, NodePort, LoadBalancer",
                "expose db --name vpc --port 70000 | between 1 and 65535",
                "expose db --name vpc --remove --type NodePort | --remove takes only --name",
                "resize db | give --cpu",
                "resize db --memory 512m | less than 1Mi",
                "upgrade db --image example/db:2 --container nope | choose from db",
                "expand db --size 512Mi | cannot shrink"
            })
    void badInputExitsWith2AndChangesNothing(String command, String words) {
        assertThat(refuse(command)).contains(words).doesNotContain("Exception");
        assertThat(namespace.writes()).isEmpty();
    }

    @Test
    void anErrorWithNoOperationIsAnErrorDocument() {
        Outcome outcome = SANDBOX.dbops("status", "never-submitted", "-o", "json");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.json().get("error").asText()).contains("there is no operation");
    }

    @Test
    void withNoWorkerItExitsWith4AndLeavesNothingToRunLater() {
        Outcome outcome = dbops("stop db --task-queue unserved --id " + namespace.name());

        assertThat(outcome.exit()).isEqualTo(4);
        assertThat(outcome.json().get("error").asText()).contains("no worker");
        assertThat(status(namespace.name()).phase()).isEqualTo(Phase.FAILED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "switchover db",
                "stop db",
                "start db",
                "restart db",
                "scale db --replicas 3",
                "resize db --cpu 2",
                "upgrade db --image example/db:2",
                "expand db --size 2Gi",
                "reconfigure db --set cache_size=1"
            })
    void aDryRunPrintsThePlanAndWritesNothing(String command) {
        assertThat(succeed(command + " --dry-run").steps())
                .isNotEmpty()
                .allMatch(step -> step.status() == StepStatus.State.PENDING);
        assertThat(namespace.writes()).isEmpty();
    }

    @Test
    void onATerminalItShowsThePlanAndTheServerAndAsks() {
        Outcome declined = SANDBOX.dbopsAnswering("n\n", "stop", "db", "-n", namespace.name());

        assertThat(declined.exit()).isEqualTo(2);
        assertThat(declined.out()).contains("simulated-kubernetes", "1. stop db", "outage", "[y/N]");
        assertThat(namespace.writes()).isEmpty();
        assertThat(SANDBOX.dbopsAnswering("y\n", "stop", "db", "-n", namespace.name())
                        .exit())
                .isZero();
        assertThat(namespace.all(Pod.class)).isEmpty();
    }

    @Test
    void aDetachedOperationGoesOnAndCanBeWatched() {
        namespace.hold("job");
        String id = detach("switchover db");
        awaitMessage(id, "is still running");

        namespace.release("job");

        assertThat(watch(id, 0).progress()).isEqualTo("1/1");
        assertThat(SANDBOX.dbops("cancel", id).err()).contains("already ended");
    }

    @Test
    void theSameIdAttachesToTheSameRequestAndRefusesAnother() {
        String id = namespace.name();
        OperationStatus first = succeed("switchover db --id " + id);

        assertThat(succeed("switchover db --id " + id)).isEqualTo(first);
        assertThat(refuse("restart db --id " + id)).contains("already belongs to another request");
        assertThat(refuse("switchover db --candidate db-0 --id " + id)).contains("already belongs to another request");
        assertThat(namespace.chronicle().promoted()).containsExactly("db-1");
    }

    @Test
    void outputThatCannotBeWrittenIsAnError() {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int unused) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        StringWriter err = new StringWriter();

        int exit = SANDBOX.run(
                null,
                new PrintWriter(new PrintStream(full), true, UTF_8),
                new PrintWriter(err),
                "describe",
                "db",
                "-n",
                namespace.name());

        assertThat(exit).isEqualTo(1);
        assertThat(err.toString()).contains("cannot write to standard output");
    }
}
