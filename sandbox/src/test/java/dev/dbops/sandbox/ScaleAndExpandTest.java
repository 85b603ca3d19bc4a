package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.cluster.Chronicle;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBuilder;
import org.junit.jupiter.api.Test;

class ScaleAndExpandTest extends SimulatedTest {
    @Test
    void aPrimaryWithTheHighestOrdinalMovesToASurvivorBeforeTheScaleIn() {
        namespace.create(Manifests.cluster("db", 3)).promote("db-2");

        succeed("scale db --replicas 1");

        assertThat(namespace.chronicle().promoted()).containsExactly("db-2", "db-0");
        assertThat(namespace.chronicle().departures()).hasSize(2).noneMatch(Chronicle.Departure::wasPrimary);
    }

    @Test
    void anAutoscalerThatOwnsTheCountRefusesAScale() {
        namespace.create(
                Manifests.database("db", "db", 2),
                new HorizontalPodAutoscalerBuilder()
                        .withNewMetadata()
                        .withName("auto")
                        .endMetadata()
                        .withNewSpec()
                        .withNewScaleTargetRef("apps/v1", "StatefulSet", "db")
                        .endSpec()
                        .build());

        assertThat(refuse("scale db --replicas 3")).contains("HorizontalPodAutoscaler auto");
    }

    @Test
    void aNewMemberThatNeverCatchesUpIsRemovedAgain() {
        namespace.create(Manifests.cluster("db", 2)).hold("db-2");

        OperationStatus status = fail("scale db --replicas 3 --timeout " + SHORT);

        assertThat(status.leftovers()).containsExactly("the PVCs of db-2 remain");
        assertThat(namespace.all(Pod.class)).hasSize(2);
    }

    @Test
    void aStorageClassThatCannotExpandIsRefusedAndARestartStillWorks() {
        StatefulSet set = Manifests.database("db", "db", 2);
        set.getSpec().getVolumeClaimTemplates().get(0).getSpec().setStorageClassName("fixed");
        namespace.create(set);

        assertThat(refuse("expand db --size 2Gi")).contains("fixed does not set allowVolumeExpansion");
        succeed("restart db");
    }
}
