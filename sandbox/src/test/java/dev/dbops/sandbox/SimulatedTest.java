package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Temporal;
import dev.dbops.temporal.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Gives each test a namespace of its own in one shared sandbox, so that tests run side by side. */
public abstract class SimulatedTest {
    protected static final Sandbox SANDBOX = new Sandbox();

    /** A --timeout that a test runs into on purpose. What must be done before it takes a small part of that. */
    protected static final String SHORT = "15s";

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final AtomicInteger NAMESPACES = new AtomicInteger();

    protected final SimulatedNamespace namespace = newNamespace();

    protected static SimulatedNamespace newNamespace() {
        return SANDBOX.kubernetes().namespace("test-" + NAMESPACES.incrementAndGet());
    }

    /** Runs a verb that takes a cluster, such as "scale db --replicas 2", in this test's namespace and with -o json. */
    protected Outcome dbops(String command) {
        return dbops(namespace, command);
    }

    protected static Outcome dbops(SimulatedNamespace namespace, String command) {
        return SANDBOX.dbops((command + " -n " + namespace.name() + " -o json").split(" "));
    }

    protected OperationStatus succeed(String command) {
        return expect(0, dbops(command));
    }

    protected OperationStatus fail(String command) {
        return expect(1, dbops(command));
    }

    /** For an operation that will wait for something that never comes. */
    protected OperationStatus failAtMemberTimeout(String command) {
        Given.instantControllers(namespace);
        return fail(command + " --member-timeout 1s");
    }

    /** Returns the message, having seen that nothing but the queue was written. */
    protected String refuse(String command) {
        List<Call> before = changes();
        Outcome outcome = dbops(command);
        assertThat(outcome.exit()).as("%s", outcome).isEqualTo(2);
        assertThat(changes()).isEqualTo(before);
        return outcome.err();
    }

    /** Returns the operation's id. */
    protected String detach(String command) {
        return succeed(command + " --detach").id();
    }

    protected static OperationStatus watch(String id, int exit) {
        return expect(exit, SANDBOX.dbops("watch", id, "-o", "json"));
    }

    protected static OperationStatus status(String id) {
        return expect(0, SANDBOX.dbops("status", id, "-o", "json"));
    }

    /** Returns once the workflow has taken the cancellation in. */
    protected static void cancel(String id) {
        expect(0, SANDBOX.dbops("cancel", id, "-o", "json"));
        awaitStatus(
                id,
                status -> status.phase() == Phase.CANCELLING || status.phase().ended());
    }

    protected static void awaitMessage(String id, String words) {
        awaitStatus(id, status -> status.message().contains(words));
    }

    protected static void awaitStatus(String id, Predicate<OperationStatus> wanted) {
        Operations operations =
                new Operations(new Temporal(SANDBOX.temporal().client(), Connection.DEFAULT_TASK_QUEUE));
        await(() -> {
            OperationStatus status = operations.status(id);
            assertThat(wanted.test(status) || !status.phase().ended())
                    .as("it has ended: %s", status)
                    .isTrue();
            return wanted.test(status);
        });
    }

    protected static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the time waited")
                    .isLessThan(PATIENCE);
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }

    protected static OperationStatus expect(int exit, Outcome outcome) {
        assertThat(outcome.exit()).as("%s", outcome).isEqualTo(exit);
        return outcome.status();
    }

    /** The writes other than those to the queue and the Events. */
    protected List<Call> changes() {
        return namespace.writes().stream()
                .filter(call -> call.kind() != Kind.LEASE && call.kind() != Kind.EVENT)
                .toList();
    }
}
