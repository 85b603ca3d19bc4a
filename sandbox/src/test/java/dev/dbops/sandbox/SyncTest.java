package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import org.junit.jupiter.api.Test;

/** A tool that syncs unasked. */
class SyncTest extends SimulatedTest {
    @Test
    void whatASyncWouldTurnIntoARolloutOrAStartIsRefused() {
        StatefulSet set = Manifests.database("db", "db", 3);
        set.getMetadata().getAnnotations().put("argocd.argoproj.io/tracking-id", "db");
        namespace.create(Manifests.configuration("db"), set);

        assertThat(refuse("resize db --cpu 2")).contains("reverted-by-owner", "Argo CD", "dbops rollout");
        assertThat(refuse("stop db")).contains("reverted-by-owner", "would start it again");
        succeed("restart db");
        succeed("scale db --replicas 2");

        namespace.edit(
                StatefulSet.class,
                "db",
                now -> now.getSpec().setUpdateStrategy(new StatefulSetUpdateStrategy(null, "OnDelete")));
        succeed("resize db --cpu 2");
    }

    @Test
    void aBackupJobWithTheApplicationsLabelIsNotForPruning() {
        namespace.create(Manifests.cluster("db", 1));
        Given.backup(namespace, "['true']");

        succeed("backup db");

        assertThat(namespace.all(Job.class))
                .singleElement()
                .satisfies(job -> assertThat(job.getMetadata().getAnnotations())
                        .containsEntry("argocd.argoproj.io/sync-options", "Prune=false,Delete=false")
                        .containsEntry("argocd.argoproj.io/compare-options", "IgnoreExtraneous"));
    }

    @Test
    void aSyncThatPutsRollingUpdateBackAndKeepsTheChangeIsNeverASuccess() {
        namespace.create(Manifests.cluster("db", 3));
        Given.after(
                namespace,
                call -> call.writes(Kind.POD),
                () -> namespace.edit(
                        StatefulSet.class,
                        "db",
                        set -> set.getSpec().setUpdateStrategy(new StatefulSetUpdateStrategy(null, "RollingUpdate"))));

        assertThat(fail("resize db --cpu 2").message()).contains("the update strategy RollingUpdate");
    }
}
