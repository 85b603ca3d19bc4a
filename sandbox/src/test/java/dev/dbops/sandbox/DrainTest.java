package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.sandbox.api.Json;
import dev.dbops.sandbox.cluster.Chronicle;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DrainTest extends SimulatedTest {
    private final Pool pool = Pool.of(namespace);

    @Test
    void withEveryMemberOnTheNodeTheReplicasGoFirstAndThePrimaryAfterASwitchover() {
        pool.with("db", 3).with("other", 2);

        JsonNode status = drain(0, "--parallel", "2");

        assertThat(status.path("progress").asText()).isEqualTo("2/2");
        assertThat(status.path("node").asText()).isEqualTo(pool.first());
        assertThat(pool.onFirst()).isEmpty();
        assertThat(namespace.chronicle().departed())
                .filteredOn(pod -> pod.startsWith("db"))
                .containsExactly("db-2", "db-1", "db-0");
        assertThat(namespace.chronicle().departures()).noneMatch(Chronicle.Departure::wasPrimary);
        assertThat(Nodes.cordoned(pool.firstNode())).isTrue();
        assertThat(pool.firstNode().getMetadata().getAnnotations()).isEmpty();
    }

    @Test
    void aDryRunShowsEachPlanAndChangesNothing() {
        pool.with("db", 2).with("lone", 1);

        Outcome outcome = SANDBOX.dbops("drain", pool.first(), "--dry-run");

        assertThat(outcome.out())
                .contains("1. move db-1 off", "2. switch db over", "3. move db-0 off", "lone-0 will be left");
        assertThat(changes()).isEmpty();
        assertThat(Nodes.cordoned(pool.firstNode())).isFalse();
    }

    @Test
    void aLoneMemberIsLeftRunningAndListedWhileTheOthersMove() {
        pool.with("alone", 1).with("db", 2);

        JsonNode status = drain(1);

        assertThat(status.at("/clusters/0/message").asText()).contains("alone-0 is the only member");
        assertThat(status.path("message").asText()).contains("stays cordoned");
        assertThat(pool.onFirst()).containsExactly("alone-0");
        assertThat(namespace.chronicle().departed()).doesNotContain("alone-0");
    }

    @Test
    void anUnknownProgramInADeploymentWithAVolumeIsListedAndNeverEvicted() {
        Deployment queue = Manifests.proxy("queue", "queue", 1);
        PodSpec spec = queue.getSpec().getTemplate().getSpec();
        spec.setNodeSelector(Map.of("pool", namespace.name()));
        spec.setVolumes(List.of(claim()));
        spec.getContainers()
                .get(0)
                .setVolumeMounts(List.of(new VolumeMountBuilder()
                        .withName("data")
                        .withMountPath("/data")
                        .build()));
        namespace.create(queue);
        List<String> before = pool.onFirst();

        assertThat(drain(1).at("/clusters/0/message").asText()).contains("is the only member");
        assertThat(pool.onFirst()).hasSize(1).isEqualTo(before);
        assertThat(namespace.writes()).noneMatch(call -> call.evicts(before.get(0)));
    }

    @Test
    void aPodWithAVolumeUnderAnUnknownOperatorIsListed() {
        namespace.create(new PodBuilder()
                .withNewMetadata()
                .withName("broker-0")
                .addNewOwnerReference()
                .withApiVersion("example.com/v1")
                .withKind("PodSet")
                .withName("broker")
                .withUid("1")
                .withController(true)
                .endOwnerReference()
                .endMetadata()
                .withNewSpec()
                .withNodeName(pool.first())
                .withVolumes(claim())
                .addNewContainer()
                .withName("broker")
                .withImage("example/broker:1")
                .endContainer()
                .endSpec()
                .build());

        assertThat(drain(1).path("message").asText()).contains(namespace.name() + "/broker-0", "stays cordoned");

        namespace.edit(
                Pod.class, "broker-0", pod -> pod.getMetadata().setAnnotations(Map.of("dbops.dev/stateless", "true")));
        drain(0);
    }

    @Test
    void aPrimaryWithNoRoomElsewhereHandsOverAndStays() {
        pool.with("db", 2).elsewhere("db-1").cordon(pool.second(), true);

        assertThat(drain(1).at("/clusters/0/message").asText()).contains("db-0 fits on no other node");

        assertThat(namespace.primaries()).containsExactly("db-1");
        assertThat(namespace.chronicle().departed()).isEmpty();
    }

    @Test
    void roomThatGoesAfterThePlanIsNoticedBeforeTheEviction() {
        pool.with("db", 3);
        Given.after(namespace, call -> call.evicts("db-2"), () -> {
            namespace.settle();
            pool.cordon(pool.second(), true);
        });

        drain(1);

        assertThat(namespace.chronicle().departed()).containsExactly("db-2");
        assertThat(namespace.primaries()).containsExactly("db-2");
    }

    @Test
    void anUncordonMeanwhileStopsTheEvictions() {
        pool.with("db", 3);
        Given.after(namespace, call -> call.evicts("db-2"), () -> pool.cordon(pool.first(), false));

        assertThat(drain(1).at("/clusters/0/message").asText()).contains("is not cordoned");

        assertThat(namespace.chronicle().departed()).containsExactly("db-2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancellationUncordonsOnlyWhatTheDrainCordoned(boolean cordonedBefore) {
        pool.with("db", 2).cordon(pool.first(), cordonedBefore);
        String id = heldDrain();

        cancelDrain(id);

        assertThat(Nodes.cordoned(pool.firstNode())).isEqualTo(cordonedBefore);
        assertThat(pool.firstNode().getMetadata().getAnnotations()).isEmpty();
        assertThat(pool.onFirst()).hasSize(2);
    }

    @Test
    void aCancellationDoesNotUncordonUnderASecondDrain() {
        pool.with("db", 2);
        String first = heldDrain();
        String second = heldDrain();

        cancelDrain(first);

        assertThat(SANDBOX.dbops("approve", second + ".1").exit()).isZero();
        assertThat(SANDBOX.dbops("watch", second).exit()).isZero();
    }

    @Test
    void theCordonWaitsForItsTime() {
        pool.with("db", 2);
        String id =
                drain(0, "--at", "2199-01-05T02:00:00Z", "--detach").path("id").asText();
        await(() -> SANDBOX.dbops("status", id).out().contains("waiting until"));

        assertThat(Nodes.cordoned(pool.firstNode())).isFalse();
        cancelDrain(id);
    }

    @Test
    void anUnknownNodeIsRefused() {
        Outcome outcome = SANDBOX.dbops("drain", "nowhere");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("there is no node nowhere; nodes: ");
    }

    @Test
    void aSwitchoverPassesOverAMemberOnACordonedNodeUnlessNoOtherWillDo() {
        pool.with("db", 3).elsewhere("db-2").cordon(pool.first(), true);

        succeed("switchover db");
        assertThat(namespace.primaries()).containsExactly("db-2");

        succeed("switchover db");
        assertThat(namespace.primaries()).containsExactly("db-0");
    }

    @Test
    void aProfileHasNoWayToRebuildAMember() {
        pool.with("db", 2);

        assertThat(refuse("rebuild db --member db-1")).contains("its engine, 'profile', has no way");
        assertThat(refuse("rebuild db --member db-7")).contains("choose from db-0, db-1");
    }

    private static Volume claim() {
        return new VolumeBuilder()
                .withName("data")
                .withNewPersistentVolumeClaim("data", false)
                .build();
    }

    private String heldDrain() {
        String id = drain(0, "--approval", "start", "--detach").path("id").asText();
        await(() -> SANDBOX.dbops("status", id + ".1").out().contains("waiting for approval"));
        assertThat(Nodes.cordoned(pool.firstNode())).isTrue();
        return id;
    }

    private static void cancelDrain(String id) {
        assertThat(SANDBOX.dbops("cancel", id).exit()).isZero();
        Outcome end = SANDBOX.dbops("watch", id);
        assertThat(end.exit()).as("%s", end).isEqualTo(3);
    }

    private JsonNode drain(int exit, String... flags) {
        Outcome outcome = SANDBOX.dbops(Stream.concat(Stream.of("drain", pool.first(), "-o", "json"), Stream.of(flags))
                .toArray(String[]::new));
        assertThat(outcome.exit()).as("%s", outcome).isEqualTo(exit);
        return Json.parse(outcome.out(), JsonNode.class);
    }
}
