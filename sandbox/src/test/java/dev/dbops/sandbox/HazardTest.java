package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Deployments on which an operation would do harm. */
class HazardTest extends SimulatedTest {
    @Test
    void aStopWithNoVolumeIsRefusedUntilItIsAcceptedAndTheStartSaysSo() {
        namespace.create(Manifests.configuration("db"), withoutVolume(3));

        assertThat(refuse("stop db")).contains("data-loss", "db-0 has no persistent volume", "--accept data-loss");
        assertThat(dbops("stop db").status().hazards())
                .anyMatch(hazard -> hazard.code().equals("data-loss") && !hazard.accepted());
        assertThat(refuse("stop db --accept role-blind")).contains("data-loss");
        assertThat(refuse("stop db --accept everything")).contains("choose from data-loss, blocks-writes, role-blind");

        assertThat(succeed("stop db --accept data-loss").hazards())
                .anyMatch(hazard -> hazard.code().equals("data-loss") && hazard.accepted());
        assertThat(succeed("start db").warnings())
                .anyMatch(note -> note.contains("when db-0 was primary; data-loss was accepted"));
        assertThat(namespace.get(StatefulSet.class, "db").getMetadata().getAnnotations())
                .containsOnlyKeys("dbops.dev/profile");
    }

    @Test
    void withNoVolumeMembersRestartBesideAPrimaryButALoneOneDoesNot() {
        namespace.create(Manifests.configuration("db"), withoutVolume(2));

        succeed("restart db");
        succeed("scale db --replicas 1");

        assertThat(refuse("restart db")).contains("data-loss");
        assertThat(refuse("upgrade db --image example/db:2")).contains("data-loss");
    }

    @Test
    void aStartIsRefusedWhereAClaimHasGoneSinceTheStop() {
        namespace.create(Manifests.cluster("db", 2));
        succeed("stop db");
        namespace.delete(PersistentVolumeClaim.class, "data-db-0");

        assertThat(refuse("start db")).contains("data-loss", "data-db-0");
        succeed("start db --accept data-loss");
    }

    @Test
    void redisThatHasNoSentinelsAndCannotBeQueriedIsRoleBlind() {
        StatefulSet redis = Manifests.database("db", "db", 3);
        redis.getMetadata().getAnnotations().clear();
        redis.getSpec()
                .getTemplate()
                .getSpec()
                .getContainers()
                .get(0)
                .setCommand(List.of("redis-server", "/redis/redis.conf"));
        namespace.create(Manifests.configuration("db"), redis);

        assertThat(refuse("restart db")).contains("role-blind", "runs a Redis that cannot be queried");
        assertThat(refuse("scale db --replicas 2")).contains("role-blind");
        succeed("restart db --accept role-blind --accept data-loss"); // the simulated pods do not answer as Redis
    }

    @Test
    void aSilentMemberBlocksEveryRestartUntilAPersonSaysThatItHasHung() {
        namespace.create(Manifests.cluster("db", 3));
        namespace.makeUnready("db-1");
        namespace.edit(Pod.class, "db-1", pod -> pod.getMetadata().getLabels().remove("role"));

        assertThat(failAtMemberTimeout("restart db").message())
                .contains("kubectl annotate pod db-1 dbops.dev/hung=true");
        assertThat(namespace.chronicle().departed()).isEmpty();

        namespace.edit(
                Pod.class, "db-1", pod -> pod.getMetadata().getAnnotations().put("dbops.dev/hung", "true"));
        succeed("restart db");
        assertThat(namespace.chronicle().departed()).containsExactly("db-1", "db-2", "db-0");
    }

    private static StatefulSet withoutVolume(int replicas) {
        StatefulSet set = Manifests.database("db", "db", replicas);
        set.getSpec().setVolumeClaimTemplates(List.of());
        return set;
    }
}
