package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolumeBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Ordinary operations on members whose node would not take them back. */
class CordonedNodeTest extends SimulatedTest {
    private final Pool pool = Pool.of(namespace);

    @Test
    void aLoneMemberOnAHostPathIsNotRestartedOntoAnotherNodeNorAdvisedTo() {
        pool.with("db", 1).cordon(pool.first(), true);
        onHostPath("db-0");

        assertThat(refuse("restart db")).contains("data-loss: db-0 would leave the hostPath volume", "is cordoned");
        assertThat(SANDBOX.dbops("drain", pool.first()).out())
                .contains("db-0 is the only member, and has the hostPath volume")
                .doesNotContain("dbops restart");
        assertThat(namespace.chronicle().departed()).isEmpty();

        pool.cordon(pool.first(), false);
        succeed("restart db");
    }

    @Test
    void aTaintEmptiesAHostPathAsACordonDoes() {
        pool.with("db", 1);
        onHostPath("db-0");
        pool.world()
                .edit(
                        Node.class,
                        pool.first(),
                        node -> node.getSpec().setTaints(List.of(new Taint("NoSchedule", "retiring", null, null))));

        assertThat(refuse("resize db --cpu 2")).contains("data-loss", "has the taint retiring");
    }

    @Test
    void soDoesATemplateThatNowSelectsAnotherNode() {
        pool.with("db", 1);
        onHostPath("db-0");
        Given.deployed(namespace, "example/db:1");
        pool.world()
                .edit(
                        Node.class,
                        pool.second(),
                        node -> node.getMetadata().getLabels().put("disk", "fast"));
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getSpec()
                        .getTemplate()
                        .getSpec()
                        .setNodeSelector(Map.of("pool", namespace.name(), "disk", "fast")));
        namespace.settle();

        assertThat(refuse("restart db")).contains("data-loss", "does not match the pod's node selector");
    }

    @Test
    void membersOnHostPathsMoveWhileAPrimaryStaysButAreNotStopped() {
        pool.with("db", 2).cordon(pool.first(), true);
        onHostPath("db-0");
        onHostPath("db-1");

        assertThat(refuse("stop db")).contains("data-loss", "hostPath");
        succeed("restart db");
        assertThat(pool.onFirst()).isEmpty();
    }

    @Test
    void aPodWithNowhereToGoIsNotEvictedButMayBeStopped() {
        pool.with("db", 2).cordon(pool.first(), true);
        pool.cordon(pool.second(), true);

        assertThat(refuse("restart db")).contains("db-1 would stay Pending", "fits on no other node");
        assertThat(namespace.chronicle().departed()).isEmpty();
        succeed("stop db");
    }

    @Test
    void aCordonInMidOperationStopsTheNextEviction() {
        pool.with("db", 3).cordon(pool.second(), true);
        Given.after(namespace, call -> call.evicts("db-2"), () -> {
            namespace.settle();
            pool.cordon(pool.first(), true);
        });

        assertThat(expect(1, dbops(namespace, "restart db --member-timeout " + SHORT))
                        .message())
                .contains("db-1 would stay Pending");
        assertThat(namespace.chronicle().departed()).containsExactly("db-2");
    }

    @Test
    void aWorkerThatMayNotReadNodesStillRestarts() {
        pool.with("db", 2);
        Given.forbidden(pool.world(), call -> call.name().equals(pool.first()));

        succeed("restart db");
    }

    private void onHostPath(String member) {
        String volume = namespace.name() + "-" + member;
        pool.world()
                .create(new PersistentVolumeBuilder()
                        .withNewMetadata()
                        .withName(volume)
                        .endMetadata()
                        .withNewSpec()
                        .withNewHostPath("/mnt/" + member, "DirectoryOrCreate")
                        .endSpec()
                        .build());
        namespace.edit(
                PersistentVolumeClaim.class,
                "data-" + member,
                claim -> claim.getSpec().setVolumeName(volume));
    }
}
