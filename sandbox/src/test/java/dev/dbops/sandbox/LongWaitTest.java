package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.hold.Hold;
import dev.dbops.hold.Window;
import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each test has a sandbox of its own, since skipped time is skipped for all. */
class LongWaitTest {
    private final Sandbox sandbox = new Sandbox();
    private final SimulatedNamespace namespace =
            sandbox.kubernetes().namespace("default").create(Manifests.cluster("db", 2));

    @AfterEach
    void close() {
        sandbox.close();
    }

    @Test
    void aHoldPausesTheTimeoutAndAnApprovalThatNeverComesEndsAtItsOwnDeadline() {
        String late = held("restart db --approval primary --timeout 10m");
        sandbox.temporal().skip(Duration.ofHours(23));
        run(0, "approve " + late);
        run(0, "watch " + late);

        String never = held("stop db --approval start --approval-timeout 2h");
        sandbox.temporal().skip(Duration.ofHours(2));

        assertThat(run(1, "watch " + never).message()).contains("waited 2h for approval to start");
    }

    @Test
    void anOperationThatWaitsForItsTimeNeitherBlocksTheQueueNorSpendsItsTimeout() {
        Instant at = sandbox.temporal().now().plus(Duration.ofDays(3));
        String id = held("stop db --timeout 10m --at " + at);

        run(0, "scale db --replicas 3");
        sandbox.temporal().skip(Duration.ofDays(3));

        OperationStatus done = run(0, "watch " + id);
        assertThat(done.startedAt()).isAfter(at.minusMillis(1));
        assertThat(done.lastConfiguration().get(0).replicas())
                .as("planned from fresh facts")
                .isEqualTo(3);
    }

    @Test
    void theClustersOwnWindowHoldsAnOperationUnlessItSaysNow() {
        String day = sandbox.temporal()
                .now()
                .atZone(ZoneOffset.UTC)
                .plusDays(3)
                .getDayOfWeek()
                .name();
        annotate(day + " 02:00-04:00");
        String id = held("stop db");
        Hold hold = run(0, "status " + id).hold();

        run(0, "scale db --replicas 3 --now");
        assertThat(run(0, "stop db --dry-run").warnings()).anyMatch(note -> note.contains("--now overrides"));
        sandbox.temporal().skip(Duration.between(sandbox.temporal().now(), hold.until()));

        assertThat(hold.kind()).isEqualTo(Hold.Kind.WINDOW);
        assertThat(run(0, "watch " + id).startedAt()).isAfterOrEqualTo(hold.until());
        annotate("weekends");
        assertThat(run(2, "start db").message()).contains(Window.ANNOTATION, "Sat 02:00-04:00");
    }

    @Test
    void aCanaryThatSickensDuringTheSoakHaltsTheRollout() {
        namespace.create(Manifests.cluster("other", 2));
        sandbox.dbops(
                "fleet",
                "switchover",
                "-l",
                "app.kubernetes.io/instance",
                "--soak",
                "2h",
                "--max-failures",
                "5",
                "--id",
                "soak",
                "--detach");
        SimulatedTest.await(() -> sandbox.dbops("status", "soak").out().contains("soak for 2h"));

        namespace.makeUnready("db-0");
        sandbox.temporal().skip(Duration.ofHours(2));

        Outcome report = sandbox.dbops("watch", "soak");
        assertThat(report.exit()).as("%s", report).isEqualTo(1);
        assertThat(report.out()).contains("halted at the canary default/db", "after the soak: db-0", "1 untouched");
        assertThat(namespace.chronicle().promoted()).containsExactly("db-1");
    }

    private void annotate(String window) {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(Window.ANNOTATION, window));
    }

    private String held(String command) {
        String id = run(0, command + " --detach").id();
        SimulatedTest.await(() -> run(0, "status " + id).hold() != null);
        return id;
    }

    private OperationStatus run(int exit, String command) {
        return SimulatedTest.expect(exit, sandbox.dbops((command + " -o json").split(" ")));
    }
}
