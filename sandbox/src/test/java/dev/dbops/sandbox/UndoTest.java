package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.catalog.Catalog;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.resource.OperationSpec;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.scale.ScaleRequest;
import dev.dbops.stop.StopRequest;
import dev.dbops.temporal.Payloads;
import dev.dbops.undo.Undoing;
import dev.dbops.worker.access.Runs;
import dev.dbops.worker.access.Undos;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest extends SimulatedTest {
    private final Undos undos = new Undos(new Runs(SANDBOX.temporal().client()));

    @BeforeEach
    void createCluster() {
        namespace.create(Manifests.cluster("db", 2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stop db",
                "scale db --replicas 4",
                "resize db --cpu 2",
                "upgrade db --image example/db:2",
                "reconfigure db --set log_level=debug"
            })
    void itPutsBackWhatChangedAndOnlyOnce(String command) {
        List<Object> before = desiredState();
        String id = succeed(command).id();
        assertThat(desiredState()).isNotEqualTo(before);

        OperationStatus undone = expect(0, undo(id));
        assertThat(undone.undoes()).isEqualTo(id);
        undos.requireGenuine(asResource(undone));

        assertThat(desiredState()).isEqualTo(before);
        expect(2, undo(id));
    }

    @Test
    void aSwitchoverIsUndoneByMovingThePrimaryBack() {
        undos.requireGenuine(asResource(expect(0, undo(succeed("switchover db").id()))));

        assertThat(namespace.chronicle().promoted()).containsExactly("db-1", "db-0");
    }

    @Test
    void aFieldThatChangesWhileTheUndoWaitsIsNotOverwritten() {
        String id = succeed("scale db --replicas 3").id();
        String undo = expect(0, SANDBOX.dbops("undo", id, "--approval", "start", "--detach", "-o", "json"))
                .id();
        awaitStatus(undo, OperationStatus::awaitsApproval);
        succeed("scale db --replicas 4");

        SANDBOX.dbops("approve", undo);

        assertThat(watch(undo, 2).message()).contains("db has 4 members, not 3");
    }

    @Test
    void whatHasNoInverseIsRefused() {
        assertThat(undo(succeed("restart db").id()).err()).contains("no inverse");
        assertThat(undo(succeed("scale db --replicas 2").id()).err()).contains("changed nothing that can be undone");
        assertThat(undo(dbops("switchover db --candidate nobody").status().id()).err())
                .contains("it ended in the phase Failed");
    }

    @Test
    void theHistorySaysWhoAskedForWhatAndWhy() {
        succeed("scale db --replicas 3 --reason growth");
        dbops("switchover db --candidate nobody");

        assertThat(SANDBOX.dbops("list", "db", "-n", namespace.name(), "--since", "1h")
                        .out())
                .contains("growth", System.getProperty("user.name"), "there is no member nobody");
        assertThat(dbops("list db --phase failed").json().get("items").findValuesAsText("type"))
                .containsExactly("Switchover");
        assertThat(dbops("list db --since 2199-01-01").json().get("items")).isEmpty();
    }

    @Test
    void anOperationResourceCannotClaimToUndoWhatItDoesNot() {
        OperationRequest genuine =
                asResource(expect(0, undo(succeed("scale db --replicas 3").id())));
        Options options = genuine.options();
        List<OperationRequest> forged = List.of(
                ScaleRequest.of(genuine.target(), options, 5, null),
                new StopRequest(genuine.target(), options),
                genuine.with(Target.of(namespace.name(), "other"), options),
                genuine.with(genuine.target(), options.withUndoes(new Undoing("no-such-run", List.of()))));

        assertThat(forged)
                .allSatisfy(request -> assertThatThrownBy(() -> undos.requireGenuine(request))
                        .hasMessageContaining("is not the undo of"));
    }

    /** Returns a run's request as the worker would read it from an Operation's spec. */
    private OperationRequest asResource(OperationStatus run) {
        var input = undos.runs()
                .firstEvent(Runs.latest(run.id()))
                .getWorkflowExecutionStartedEventAttributes()
                .getInput();
        Class<? extends OperationRequest> type = Catalog.of(run.type()).request();
        OperationRequest request = Payloads.converter().fromPayload(input.getPayloads(0), type, type);
        return OperationSpec.parse(run.namespace(), new OperationSpec(request, null).json())
                .request();
    }

    private static Outcome undo(String id) {
        return SANDBOX.dbops("undo", id, "-o", "json");
    }

    private List<Object> desiredState() {
        var spec = namespace.get(StatefulSet.class, "db").getSpec();
        return List.of(
                spec.getReplicas(),
                spec.getTemplate().getSpec(),
                namespace.get(ConfigMap.class, "db").getData());
    }
}
