package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueueTest extends SimulatedTest {
    QueueTest() {
        namespace.create(Manifests.cluster("db", 2));
    }

    @Test
    void operationsRunOneAtATimeInOrderOfArrival() {
        namespace.hold("job");
        List<String> ids = Stream.of("switchover db", "stop db", "start db", "scale db --replicas 3")
                .map(this::detach)
                .toList();
        assertThat(dbops("describe db").json().get("queue").valueStream().map(JsonNode::asText))
                .isEqualTo(ids);
        awaitMessage(ids.get(3), "waiting behind " + ids.get(0) + " and 2 more");

        namespace.release("job");

        List<OperationStatus> ends = ids.stream().map(id -> watch(id, 0)).toList();
        assertThat(ends.stream()
                        .flatMap(end -> end.steps().stream())
                        .flatMap(step -> Stream.of(step.startedAt(), step.finishedAt())))
                .isSorted();
        assertThat(namespace.all(Pod.class)).hasSize(3);
        assertThat(namespace.all(Lease.class)).isEmpty();
    }

    @Test
    void anOperationThatNeverSeesWhatItAwaitsEndsAndTheNextMakesItsOwnChecks() {
        namespace.hold("data-db-1");
        String first = detach("expand db --size 3Gi --timeout " + SHORT);
        Outcome second = dbops("expand db --size 2Gi");

        assertThat(watch(first, 1).message()).contains("data-db-1 holds 1Gi");
        assertThat(expect(2, second).message()).contains("already asks for 3Gi");
    }

    @Test
    void aCancelledWaiterLetsNobodyPassTheHolder() {
        namespace.hold("job");
        String holder = detach("switchover db");
        String waiter = detach("restart db");
        String last = detach("scale db --replicas 3");

        cancel(waiter);
        watch(waiter, 3);

        assertThat(dbops("describe db").json().get("queue").valueStream().map(JsonNode::asText))
                .containsExactly(holder, last);
        assertThat(status(last).phase()).isEqualTo(Phase.PENDING);
        namespace.release("job");
        watch(last, 0);
    }

    @Test
    void aWaiterThatIsCancelledAsItLooksDoesNotJoinAgain() {
        Given.foreignQueue(namespace, 1);
        String id = detach("restart db");
        AtomicBoolean struck = new AtomicBoolean();
        CountDownLatch looked = new CountDownLatch(1);
        namespace.intercept((call, api) -> {
            if (call.kind() != Kind.LEASE || struck.getAndSet(true)) {
                return api.get();
            }
            cancel(id);
            // A slow request. A run that did not wait for it would have left the queue by the end of this.
            LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
            assertThat(status(id).phase()).isEqualTo(Phase.CANCELLING);
            looked.countDown();
            return api.get();
        });

        watch(id, 3);

        assertThat(looked.getCount()).isZero();
        assertThat(namespace
                        .get(Lease.class, "dbops-queue-db")
                        .getMetadata()
                        .getAnnotations()
                        .toString())
                .doesNotContain(id);
    }

    @Test
    void aHundredMayWaitAndTheNextIsRefused() {
        Given.foreignQueue(namespace, 100);
        String hundredth = detach("restart db");

        assertThat(refuse("restart db")).contains("100 operations are already waiting");
        cancel(hundredth);
    }

    @Test
    void anEntryOfAnotherTemporalServiceIsNamedAndNeverPresumedClosed() {
        Given.foreignQueue(namespace, 1);
        String id = detach("switchover db");

        assertThat(status(id).message())
                .contains("foreign-0", "laptop:7233", "kubectl delete lease dbops-queue-db -n " + namespace.name());
        assertThat(changes()).isEmpty();

        namespace.delete(Lease.class, "dbops-queue-db");
        watch(id, 0);
    }

    @Test
    void afterATerminationTheNextOperationRemovesTheJobAndGoesOn() {
        namespace.hold("job");
        String first = detach("switchover db");
        awaitMessage(first, "is still running");
        String second = detach("scale db --replicas 3");

        SANDBOX.temporal().client().newUntypedWorkflowStub(first).terminate("by a person");

        watch(second, 0);
        assertThat(watch(first, 1).message()).contains("terminated");
        assertThat(namespace.all(Job.class)).isEmpty();
        assertThat(namespace.all(Lease.class)).isEmpty();
    }
}
