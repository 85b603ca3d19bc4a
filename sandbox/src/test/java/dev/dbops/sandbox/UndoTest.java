package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest extends SimulatedTest {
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

        assertThat(expect(0, undo(id)).undoes()).isEqualTo(id);

        assertThat(desiredState()).isEqualTo(before);
        expect(2, undo(id));
    }

    @Test
    void aSwitchoverIsUndoneByMovingThePrimaryBack() {
        expect(0, undo(succeed("switchover db").id()));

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
