package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.hold.Window;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class FailoverTest extends SimulatedTest {
    private static final String FAILOVER = "failover db --accept data-loss";

    @Test
    void itIsRefusedWhileThePrimaryWorksAndWithoutAcceptingTheLoss() {
        Given.withData(namespace, 3);
        assertThat(refuse(FAILOVER)).contains("db-0 is primary", "dbops switchover");

        namespace.crash("db-0");

        assertThat(refuse("failover db"))
                .contains("data-loss: promoting db-1", "only db-0", "db-2 has the latest position");
        assertThat(refuse(FAILOVER + " --candidate db-0")).contains("valid candidates: db-1, db-2");
        assertThat(refuse(FAILOVER + " --backup-first")).contains("runs at once");
        assertThat(refuse("switchover db --dry-run")).contains("has no primary", "dbops failover");
    }

    @Test
    void aProfileIsRefusedByName() {
        namespace.create(Manifests.cluster("db", 3));
        namespace.crash("db-0");

        assertThat(refuse(FAILOVER)).contains("its engine is profile");
    }

    @Test
    void describeSaysFirstThatThereIsNoPrimary() {
        crashed();

        String text = SANDBOX.dbops("describe", "db", "-n", namespace.name()).out();

        assertThat(text.lines().findFirst().orElseThrow()).endsWith("NO PRIMARY");
        assertThat(text).contains("Position of db-1: ", "Quorum: ", "dbops failover db -n " + namespace.name());
    }

    @Test
    void theOldPrimaryStaysStoppedUntilItIsAskedToRejoin() {
        crashed();
        succeed(FAILOVER + " --candidate db-2");
        namespace.settle();

        assertThat(namespace.get(Pod.class, "db-0")).matches(Pods::finished);
        assertThat(refuse("restart db")).contains("a failover has fenced db-0");
        assertThat(refuse("rebuild db --member db-0")).contains("--rejoin db-0");
        assertThat(refuse("failover db --rejoin db-1")).contains("db-1 is not fenced");
        assertThat(refuse("failover db --rejoin db-0")).contains("data-loss: db-0 may have writes that db-2 lacks");

        succeed("failover db --rejoin db-0 --accept data-loss");

        assertThat(namespace.all(Pod.class)).allMatch(Pods::ready);
        assertThat(namespace.primaries()).containsExactly("db-2");
    }

    @Test
    void nothingIsPromotedUnlessTheKubeletConfirmsTheFence() {
        crashed();
        namespace.hold("kubelet");

        OperationStatus status = fail(FAILOVER + " --member-timeout 1s");

        assertThat(status.message()).contains("has not confirmed that db-0 has stopped", "out-of-service");
        assertThat(namespace.chronicle().promoted()).isEmpty();
        assertThat(namespace.all(Pod.class)).noneMatch(Pods::fenced);
    }

    @Test
    void itIgnoresTheWindowAndTerminatesAStuckOperation() {
        Given.withData(namespace, 3);
        namespace.hold("db-2");
        String stuck = detach("restart db");
        awaitStatus(stuck, status -> status.message().contains("db-2 is not Ready"));
        String waiting = detach("restart db");
        String closed =
                DayOfWeek.from(Instant.now().atZone(ZoneOffset.UTC)).plus(3).getDisplayName(TextStyle.SHORT, Locale.US)
                        + " 01:00-02:00";
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(Window.ANNOTATION, closed));
        namespace.crash("db-0");

        OperationStatus status = succeed(FAILOVER);

        assertThat(status.steps().get(0).message()).isEqualTo("terminated " + stuck);
        assertThat(status(stuck).phase().ended()).isTrue();
        assertThat(namespace.primaries()).containsExactly("db-1");
        assertThat(namespace.chronicle().departed()).containsExactly("db-2");
        cancel(waiting);
    }

    @Test
    void nothingIsTerminatedForAFailoverThatIsRefusedOrNotYetApproved() {
        Given.withData(namespace, 3);
        namespace.hold("db-2");
        String stuck = detach("restart db");
        awaitStatus(stuck, status -> status.message().contains("db-2 is not Ready"));
        namespace.crash("db-0");

        refuse("failover db");
        String held = detach(FAILOVER + " --approval primary");
        awaitMessage(held, "approval");

        assertThat(status(stuck).phase()).isEqualTo(Phase.RUNNING);
        cancel(held);
        cancel(stuck);
    }

    private void crashed() {
        Given.withData(namespace, 3);
        namespace.crash("db-0");
    }
}
