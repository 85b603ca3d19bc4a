package dev.dbops.pooler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** One pod of a pooler. Its scripts use the login that the container has, and print none of it. */
record PgBouncer(ComponentState state, Pod pod, String container) {
    private static final String FIND = Scripts.read(PgBouncer.class, "pgbouncer.sh");
    private static final String INSPECT = Scripts.read(PgBouncer.class, "inspect.sh");
    private static final String TRACE = Scripts.read(PgBouncer.class, "trace.sh");
    private static final String HOLD = Scripts.read(PgBouncer.class, "hold.sh");
    private static final Duration LIMIT = Duration.ofSeconds(25);

    /** The longest grace period that is waited out. */
    private static final Duration LONGEST_GRACE = Duration.ofMinutes(1);

    /** How long after its grace period a pod may still be listed, if its node is well. */
    private static final Duration TIME_TO_REMOVE = Duration.ofSeconds(30);

    static final String TRIAL_USER = "dbops-trace-";

    /** Writable even where the root file system is not. */
    private static final String SCRATCH = "/dev/shm";

    /** A trial connection. Its ends are spelt as in /proc/net/tcp. */
    record Trace(Route route, String from, String to) {}

    /** A trial login that a server answered, by asking for the password or else with an error. */
    record Knock(Trace trace, String user, boolean awaitsPassword) {}

    String name() {
        return Pods.name(pod);
    }

    /** Also while its pod is terminating. */
    boolean runs() {
        return Pods.statuses(pod)
                .anyMatch(status ->
                        status.getName().equals(container) && status.getState().getRunning() != null);
    }

    /** Asks Kubernetes again. */
    boolean hasStopped() {
        return Lookup.find(state.api().pods(), state.namespace(), name())
                .filter(now ->
                        now.getMetadata().getUid().equals(pod.getMetadata().getUid()))
                .filter(now -> new PgBouncer(state, now, container).runs())
                .isEmpty();
    }

    /** A terminating pod is not paused: its SIGTERM may come at any moment. */
    Optional<Obstacle> termination() {
        return Optional.ofNullable(pod.getMetadata().getDeletionTimestamp()).map(killedAt -> {
            Duration left = Duration.between(Instant.now(), Instant.parse(killedAt));
            if (left.compareTo(LONGEST_GRACE) > 0) {
                return new Obstacle(
                        Obstacle.Kind.SHUTTING_DOWN,
                        name(),
                        name() + " is terminating, and may keep its clients until " + killedAt);
            }
            return left.plus(TIME_TO_REMOVE).isNegative()
                    ? new Obstacle(Obstacle.Kind.SHUTTING_DOWN, name(), name() + " is stuck terminating")
                    : new Obstacle(Obstacle.Kind.ENDS_SOON, name(), name() + " is terminating");
        });
    }

    Obstacle shuttingDown() {
        return new Obstacle(
                Obstacle.Kind.SHUTTING_DOWN,
                name(),
                "PgBouncer in " + name() + " is shutting down, and would not resume");
    }

    Obstacle silence(RuntimeException fault) {
        return new Obstacle(Obstacle.Kind.NO_ANSWER, name(), "in " + name() + ", " + Faults.describe(fault));
    }

    Inspection inspect() {
        return Inspection.of(run("inspect", FIND + INSPECT));
    }

    /** Leaves out the routes that lead nowhere. */
    List<Trace> trace(Collection<Route> routes) {
        String calls =
                routes.stream().map(route -> "trace " + words(route) + " &\n").collect(joining());
        return run("trace", "scratch=" + SCRATCH + "\n" + TRACE + calls + "wait").rows("trace", 4).stream()
                .map(row -> new Trace(new Route(row.get(0), row.get(1)), row.get(2), row.get(3)))
                .toList();
    }

    /** Leaves out the routes on which no PostgreSQL answered. */
    List<Knock> knock(List<Trace> traces) {
        if (traces.isEmpty()) {
            return List.of();
        }
        Map<String, Trace> byUser = new HashMap<>();
        traces.forEach(trace -> byUser.put(
                TRIAL_USER
                        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()),
                trace));
        String calls = byUser.entrySet().stream()
                .map(each -> "knock " + words(each.getValue().route()) + " " + each.getKey() + " &\n")
                .collect(joining());
        return run("trace", TRACE + calls + "wait").rows("knock", 2).stream()
                .filter(row -> !row.get(1).isEmpty())
                .map(row -> new Knock(
                        requireNonNull(byUser.get(row.get(0))),
                        row.get(0),
                        row.get(1).equals("R")))
                .toList();
    }

    /** Returns once it has drained, or has given up and resumed. With no database named, it pauses them all. */
    Answer hold(Duration limit, Duration drainLimit, Collection<String> addresses, List<String> databases) {
        return checked(command("hold " + limit.toSeconds() + " " + drainLimit.toSeconds() + " "
                + Stream.concat(Stream.of(String.join(" ", addresses)), databases.stream())
                        .map(Scripts::quote)
                        .collect(joining(" "))));
    }

    /** Ends this component's hold, if there is one, and no other pause. The answer says what was read back. */
    Answer release() {
        PodShell.Result result = command("release");
        Answer answer = new Answer(result.output());
        return answer.has("absent") ? answer : checked(result);
    }

    private PodShell.Result command(String call) {
        String record = SCRATCH + "/dbops-hold-" + state.cluster().name() + "_" + state.component() + "_";
        return Scripts.run(
                state, pod, container, "hold", "record=" + Scripts.quote(record) + "\n" + FIND + HOLD + call, LIMIT);
    }

    private static String words(Route route) {
        return Scripts.quote(route.host()) + " " + Scripts.quote(route.port());
    }

    private Answer run(String purpose, String script) {
        return checked(Scripts.run(state, pod, container, purpose, script, LIMIT));
    }

    /** Quotes only the scripts' own words. */
    private static Answer checked(PodShell.Result result) {
        Answer answer = new Answer(result.output());
        if (!result.succeeded()) {
            throw new IllegalStateException(
                    answer.value("error").orElse("its script exited with " + result.exitCode()));
        }
        return answer;
    }
}
