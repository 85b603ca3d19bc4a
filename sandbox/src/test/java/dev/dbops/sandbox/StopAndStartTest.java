package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Json;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetPersistentVolumeClaimRetentionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StopAndStartTest extends SimulatedTest {
    @Test
    void componentsOf3And1And0SurviveTwoStopsAndTheLastCanThenBeScaled() {
        namespace.create(
                Manifests.database("db", "db", 3),
                Manifests.proxy("db", "proxy", 1),
                Manifests.proxy("db", "spare", 0));

        succeed("stop db");
        assertThat(namespace.all(Pod.class)).isEmpty();
        succeed("stop db");
        succeed("start db");

        assertThat(replicas()).isEqualTo(3);
        assertThat(namespace.all(Deployment.class))
                .extracting(each -> each.getSpec().getReplicas())
                .containsExactly(1, 0);
        assertThat(Stream.<HasMetadata>concat(
                        namespace.all(StatefulSet.class).stream(), namespace.all(Deployment.class).stream()))
                .noneMatch(workload ->
                        Pods.annotation(workload, Given.STOPPED_REPLICAS).isPresent());
        succeed("scale db --component spare --replicas 1");
        assertThat(namespace.all(Pod.class)).hasSize(5).allMatch(Pods::ready);
    }

    @Test
    void thePrimaryFirstMovesToTheMemberThatStopsLastAndTheSizeIsRecordedInTheSameWrite() {
        namespace.create(Manifests.cluster("db", 3)).promote("db-2");

        succeed("stop db");

        assertThat(namespace.chronicle().promoted()).containsExactly("db-2", "db-0");
        assertThat(changes().stream()
                        .filter(call -> call.writes(Kind.STATEFUL_SET))
                        .map(Call::body))
                .singleElement()
                .asString()
                .contains("\"replicas\":0", Given.STOPPED_REPLICAS + "\":\"3\"");
    }

    @Test
    void aLeftoverRecordGivesWayToTheSizeJustBeforeThisStop() {
        namespace.create(Given.stopped(Manifests.database("db", "db", 2), 3));

        succeed("stop db");
        succeed("start db");

        assertThat(replicas()).isEqualTo(2);
    }

    @Test
    void aClusterStoppedByHandIsStartedOnlyWithASize() {
        namespace.create(Manifests.cluster("db", 0));

        assertThat(refuse("start db")).contains("--replicas N");
        succeed("stop db");
        assertThat(refuse("start db")).contains("--replicas N");
        succeed("start db --replicas 2");

        assertThat(namespace.all(Pod.class)).hasSize(2).allMatch(Pods::ready);
    }

    @Test
    void claimsThatWouldBeDeletedRefuseAStopAndAScaleInWithNoKnownPrimary() {
        StatefulSet set = Manifests.database("db", "db", 3);
        set.getSpec()
                .setPersistentVolumeClaimRetentionPolicy(
                        new StatefulSetPersistentVolumeClaimRetentionPolicy("Retain", "Delete"));
        namespace.create(set);

        assertThat(refuse("stop db")).contains("data-loss", "deletes its PVCs");
        assertThat(succeed("scale db --replicas 2 --dry-run").warnings())
                .anyMatch(note -> note.contains("db-2 are deleted"));
        namespace.edit(
                StatefulSet.class,
                "db",
                plain -> plain.getMetadata().getAnnotations().clear());
        assertThat(refuse("scale db --replicas 2")).contains("db-2 would be lost");
    }

    @Test
    void aWriterThatPutsTheCountBackIsNamedAndNotFought() {
        namespace.create(Manifests.cluster("db", 2));
        Given.after(
                namespace,
                call -> call.writes(Kind.STATEFUL_SET),
                () -> namespace.edit(StatefulSet.class, "db", set -> {
                    set.getSpec().setReplicas(2);
                    set.getMetadata()
                            .setManagedFields(List.of(Json.parse(
                                    "{\"manager\": \"argocd-controller\", \"fieldsV1\": {\"f:spec\": {\"f:replicas\": {}}}}",
                                    ManagedFieldsEntry.class)));
                }));

        assertThat(fail("stop db").message()).contains("argocd-controller has set StatefulSet db back to 2");
        assertThat(changes())
                .filteredOn(call -> call.body().contains("\"replicas\""))
                .hasSize(1);
    }

    @Test
    void aStatefulSetThatAnotherControllerOwnsIsRefusedNamingTheOwner() {
        StatefulSet set = Manifests.database("db", "db", 2);
        set.getMetadata()
                .setOwnerReferences(List.of(new OwnerReference("example.com/v1", true, true, "Database", "shop", "1")));
        namespace.create(set);

        assertThat(refuse("stop db")).contains("owned by Database shop");
    }

    @Test
    void aDegradedClusterStops() {
        namespace.create(Manifests.cluster("db", 3)).makeUnready("db-2");

        succeed("stop db");

        assertThat(namespace.all(Pod.class)).isEmpty();
    }

    @Test
    void aStopIsRefusedWhileTheMemberThatStartsFirstDoesNotFollow() {
        namespace.create(Manifests.cluster("db", 3)).promote("db-1");
        namespace.makeUnready("db-0");

        assertThat(refuse("stop db")).contains("db-0 would start first", "latest writes of db-1", "data-loss");

        assertThat(succeed("stop db --accept data-loss").warnings())
                .anyMatch(warning -> warning.contains("the primary is not moved"));
        assertThat(namespace.all(Pod.class)).isEmpty();
    }

    @Test
    void anOutageNamesTheWorkloadWhateverItsComponentIsCalled() {
        StatefulSet set = Manifests.database("db", "db-node", 1);
        set.getMetadata().getLabels().put("app.kubernetes.io/component", "node");
        namespace.create(Manifests.configuration("db-node"), set);

        assertThat(succeed("stop db --dry-run").warnings())
                .contains("outage: StatefulSet db-node is down until it is started");
    }

    @Test
    void aStartThatFailsKeepsTheRecordAndSaysWhatRuns() {
        namespace.create(Given.stopped(Manifests.database("db", "db", 0), 2)).hold("db-1");

        OperationStatus status = failAtMemberTimeout("start db");

        assertThat(status.message()).contains("db-1 is not Ready");
        assertThat(status.leftovers()).singleElement().asString().contains("not stopped again");
        assertThat(namespace.get(StatefulSet.class, "db").getMetadata().getAnnotations())
                .containsEntry(Given.STOPPED_REPLICAS, "2");
    }

    @Test
    void aStartThatCouldNotWriteListsNothingAsLeftRunning() {
        Given.forbidden(
                namespace.create(Given.stopped(Manifests.database("db", "db", 0), 2)),
                call -> call.writes(Kind.STATEFUL_SET));

        assertThat(fail("start db").leftovers()).isEmpty();
    }

    private int replicas() {
        return namespace.get(StatefulSet.class, "db").getSpec().getReplicas();
    }
}
