package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Target;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.sandbox.temporal.EmbeddedTemporal;
import dev.dbops.starter.Main;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.command.Environment;
import dev.dbops.stop.StopRequest;
import dev.dbops.temporal.Connection;
import dev.dbops.worker.DbopsWorker;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A Temporal that has forgotten a run is played by a new one, in front of the same Kubernetes. */
class AppliedOnceTest extends SimulatedTest {
    private static final String SCALE_IN =
            "type: HorizontalScaling, horizontalScaling: [{componentName: db, scaleIn: {replicaChanges: 1}}]";

    private final String id = namespace.name() + "/op";

    @BeforeEach
    void create() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void aRelativeScaleInAppliedAgainAfterTheRetentionRunsOnce() {
        Outcome first = apply(SANDBOX.temporal(), document("op", SCALE_IN));
        assertThat(first.exit()).as("%s", first).isZero();
        var before = changes();

        afterRetention(temporal -> {
            assertThat(apply(temporal, document("op", SCALE_IN.replace("1", "2"))))
                    .returns(2, Outcome::exit)
                    .matches(other -> other.err().contains("already belongs to another request"));
            assertThat(apply(temporal, document("op", SCALE_IN), "--dry-run").err())
                    .contains("has run already");
            Outcome again = apply(temporal, document("op", SCALE_IN));
            assertThat(again.exit()).as("%s", again).isZero();
            assertThat(again.err()).contains("has run already", "succeeded");
            assertThat(again.json().at("/items/0/phase").asText()).isEqualTo("Succeed");
        });

        assertThat(replicas()).isEqualTo(2);
        assertThat(changes()).isEqualTo(before);
    }

    @Test
    void aRunThatDidNotSucceedStillHoldsBackTheDocumentsAfterIt() {
        String file = document("op", SCALE_IN.replace("componentName: db", "componentName: typo"))
                + document("next", SCALE_IN);
        assertThat(apply(SANDBOX.temporal(), file).exit()).isEqualTo(2);

        afterRetention(temporal -> {
            Outcome again = apply(temporal, file);
            assertThat(again.exit()).isEqualTo(2);
            assertThat(again.err())
                    .contains("has run already", "was refused", "not run: " + namespace.name() + "/next");
        });

        assertThat(replicas()).isEqualTo(3);
    }

    @Test
    void aTerminatedRunIsNeitherRepeatedNorCalledASuccess() {
        apply(SANDBOX.temporal(), document("op", SCALE_IN), "--approval=start", "--detach");
        SANDBOX.temporal().client().newUntypedWorkflowStub(id).terminate("from the web UI");

        afterRetention(temporal -> {
            Outcome again = apply(temporal, document("op", SCALE_IN));
            assertThat(again.exit()).isOne();
            assertThat(again.err()).contains("its end was not recorded");
        });

        assertThat(replicas()).isEqualTo(3);
    }

    @Test
    void aRunOfAnEarlierReleaseIsRecordedAtTheNextApplyAndTheWorkerItselfRefusesASecond() {
        OperationRequest stop = new StopRequest(
                Target.of(namespace.name(), "db"), Options.DEFAULT.withWaitForState(Duration.ofSeconds(10)));
        watch(operations(SANDBOX.temporal()).submit(stop, id), 0);
        assertThat(apply(SANDBOX.temporal(), document("op", "type: Stop")).exit())
                .isZero();
        succeed("start db");

        afterRetention(temporal -> {
            assertThat(apply(temporal, document("op", "type: Stop")).err()).contains("has run already");
            Operations racing = operations(temporal);
            racing.submit(stop, id, Optional.empty(), new Origin("ana", null, null, "digest"));
            assertThat(racing.follow(id, status -> {}, status -> false).message())
                    .contains("was applied before");
        });

        assertThat(replicas()).isEqualTo(3);
    }

    private int replicas() {
        return namespace.get(StatefulSet.class, "db").getSpec().getReplicas();
    }

    private static void afterRetention(Consumer<EmbeddedTemporal> test) {
        try (EmbeddedTemporal temporal = new EmbeddedTemporal();
                Kubernetes kubernetes = SANDBOX.kubernetes().connect();
                DbopsWorker worker = new DbopsWorker(temporal.client(), Connection.DEFAULT_TASK_QUEUE, kubernetes)) {
            worker.start();
            test.accept(temporal);
        }
    }

    private static Operations operations(EmbeddedTemporal temporal) {
        return new Operations(new Temporal(temporal.client(), Connection.DEFAULT_TASK_QUEUE));
    }

    private static String document(String name, String spec) {
        return "---\napiVersion: operations.kubeblocks.io/v1alpha1\nkind: OpsRequest\nmetadata: {name: " + name
                + "}\nspec: {clusterName: db, " + spec + "}\n";
    }

    private Outcome apply(EmbeddedTemporal temporal, String file, String... flags) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Environment environment = new Environment(
                new ByteArrayInputStream(file.getBytes(StandardCharsets.UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                false,
                Map.of("KUBECONFIG", "no-kubeconfig"),
                temporal::client);
        int exit = Main.run(
                environment,
                Stream.concat(Stream.of("apply", "-f", "-", "-n", namespace.name(), "-o", "json"), Stream.of(flags))
                        .toArray(String[]::new));
        return new Outcome(exit, out.toString(), err.toString());
    }
}
