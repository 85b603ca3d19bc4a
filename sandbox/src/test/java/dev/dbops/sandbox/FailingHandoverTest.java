package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The engine's request keeps failing in a way that might pass. The limits are the default ones, which no test waits for. */
class FailingHandoverTest extends SimulatedTest {
    private final AtomicInteger requests = new AtomicInteger();

    FailingHandoverTest() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void anErrorThatKeepsRepeatingEndsTheRun() {
        failRequests(Integer.MAX_VALUE);

        OperationStatus status = fail("switchover db");

        assertThat(status.message()).contains("keeps failing", "unable to handle the request");
        assertThat(requests).hasValue(Handover.ATTEMPTS * Handover.ATTEMPTS);
        assertThat(namespace.primaries()).containsExactly("db-0");
        assertThat(status.leftovers()).isEmpty();
    }

    @Test
    void aCancellationIsHeardBetweenAttempts() {
        failRequests(Integer.MAX_VALUE);
        String id = detach("switchover db");
        await(() -> requests.get() > 0);

        cancel(id);

        awaitStatus(id, status -> status.phase() == Phase.CANCELLED);
        assertThat(requests).hasValue(Handover.ATTEMPTS);
        assertThat(namespace.primaries()).containsExactly("db-0");
    }

    @Test
    void anErrorThatPassesOnlyPostponesTheHandover() {
        failRequests(Handover.ATTEMPTS);

        succeed("switchover db --candidate db-2");

        assertThat(namespace.primaries()).containsExactly("db-2");
        assertThat(namespace.all(Job.class)).isEmpty();
    }

    /** The engine refuses once its profile has lost the command. */
    @Test
    void aDefiniteRefusalEndsTheRunAtOnce() {
        namespace.intercept((call, api) -> {
            if (call.writes(Kind.JOB)) {
                Given.editProfile(namespace, profile -> profile.replaceFirst("switchover: .*\n", ""));
                throw Rejection.unavailable();
            }
            return api.get();
        });

        assertThat(fail("switchover db").message())
                .contains("no longer has a switchover")
                .doesNotContain("keeps failing", "waited");
        assertThat(namespace.primaries()).containsExactly("db-0");
    }

    private void failRequests(int times) {
        namespace.intercept((call, api) -> {
            if (call.writes(Kind.JOB) && call.method().equals("POST") && requests.incrementAndGet() <= times) {
                throw Rejection.unavailable();
            }
            return api.get();
        });
    }
}
