package dev.dbops.pooler;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.pooler.PauseProblem.Kind;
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

/** Runs scripts in one PgBouncer pod. The scripts use the container's credentials, and never print them. */
record PgBouncer(ComponentState state, Pod pod, String container) {
    private static final String FIND = Scripts.read(PgBouncer.class, "pgbouncer.sh");
    private static final String INSPECT = Scripts.read(PgBouncer.class, "inspect.sh");
    private static final String TRACE = Scripts.read(PgBouncer.class, "trace.sh");
    private static final String HOLD = Scripts.read(PgBouncer.class, "hold.sh");
    private static final Duration LIMIT = Duration.ofSeconds(25);

    /** dbops waits for a terminating PgBouncer pod to go only if its remaining grace period is at most this long. */
    private static final Duration LONGEST_GRACE = Duration.ofMinutes(1);

    /** How long a pod may outlast its termination grace period before dbops considers it stuck. */
    private static final Duration TIME_TO_REMOVE = Duration.ofSeconds(30);

    static final String PROBE_USER = "dbops-trace-";

    /** The directory for temporary files in the pod. It is writable even with readOnlyRootFilesystem. */
    private static final String SCRATCH = "/dev/shm";

    /** The host and port to which PgBouncer sends a database's connections. */
    record Route(String host, String port) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /** A test TCP connection from the PgBouncer pod to a database host, with its local and remote addresses in the format of /proc/net/tcp. */
    record Trace(Route route, String from, String to) {}

    /** A test login from the PgBouncer pod with a made-up user name, which PostgreSQL answered with a password request or an error. */
    record LoginProbe(Trace trace, String user, boolean awaitsPassword) {}

    String name() {
        return Pods.name(pod);
    }

    /** Whether the container is running, even if the pod is terminating. */
    boolean runs() {
        return Pods.statuses(pod)
                .anyMatch(status ->
                        status.getName().equals(container) && status.getState().getRunning() != null);
    }

    /** Asks Kubernetes whether this PgBouncer pod has been deleted or replaced, or its container has stopped. */
    boolean hasStopped() {
        return Lookup.find(state.api().pods(), state.namespace(), name())
                .filter(now ->
                        now.getMetadata().getUid().equals(pod.getMetadata().getUid()))
                .filter(now -> new PgBouncer(state, now, container).runs())
                .isEmpty();
    }

    /** Returns a problem if the PgBouncer pod is terminating. dbops does not pause such a pod, since it may get SIGTERM at any moment. */
    Optional<PauseProblem> termination() {
        String killedAt = pod.getMetadata().getDeletionTimestamp();
        if (killedAt == null) {
            return Optional.empty();
        }
        Duration left = Duration.between(Instant.now(), Instant.parse(killedAt));
        if (left.compareTo(LONGEST_GRACE) > 0) {
            return problem(Kind.SHUTTING_DOWN, " is terminating, and may keep its clients until " + killedAt);
        }
        return left.plus(TIME_TO_REMOVE).isNegative()
                ? problem(Kind.SHUTTING_DOWN, " is stuck terminating")
                : problem(Kind.ENDS_SOON, " is terminating");
    }

    Optional<PauseProblem> problem(Kind kind, String words) {
        return Optional.of(new PauseProblem(kind, name(), name() + words));
    }

    PauseProblem shuttingDown() {
        return new PauseProblem(
                Kind.SHUTTING_DOWN, name(), "PgBouncer in " + name() + " is shutting down, and would not resume");
    }

    PauseProblem noResponse(RuntimeException fault) {
        return new PauseProblem(Kind.NO_ANSWER, name(), "in " + name() + ", " + Faults.describe(fault));
    }

    Inspection inspect() {
        return Inspection.of(run("inspect", FIND + INSPECT));
    }

    /** Opens a test connection from the PgBouncer pod to each host and port, and returns those that connected. */
    List<Trace> trace(Collection<Route> routes) {
        return trace("trace", routes);
    }

    /** Like {@link #trace}, but keeps trying for a few seconds, for Services whose endpoints are changing. */
    List<Trace> awaitTrace(Collection<Route> routes) {
        return trace("await_trace", routes);
    }

    private List<Trace> trace(String function, Collection<Route> routes) {
        String calls = routes.stream()
                .map(route -> function + " " + words(route) + " &\n")
                .collect(joining());
        return run("trace", "scratch=" + SCRATCH + "\n" + TRACE + calls + "wait").rows("trace", 4).stream()
                .map(row -> new Trace(new Route(row.get(0), row.get(1)), row.get(2), row.get(3)))
                .toList();
    }

    /** Starts a test login from the PgBouncer pod to each host and port, and returns the logins that a PostgreSQL server answered. */
    List<LoginProbe> probeLogins(List<Trace> traces) {
        if (traces.isEmpty()) {
            return List.of();
        }
        Map<String, Trace> byUser = new HashMap<>();
        StringBuilder calls = new StringBuilder();
        for (Trace trace : traces) {
            long random = ThreadLocalRandom.current().nextLong();
            String user = PROBE_USER + HexFormat.of().toHexDigits(random);
            byUser.put(user, trace);
            calls.append("knock " + words(trace.route()) + " " + user + " &\n");
        }
        return run("trace", TRACE + calls + "wait").rows("knock", 2).stream()
                .filter(row -> !row.get(1).isEmpty())
                .map(row -> new LoginProbe(
                        requireNonNull(byUser.get(row.get(0))),
                        row.get(0),
                        row.get(1).equals("R")))
                .toList();
    }

    /** Pauses the given databases (all, if none is given), and waits for their transactions to end. Resumes if that exceeds {@code drainLimit}. */
    Output pause(Duration limit, Duration drainLimit, Collection<String> addresses, List<String> databases) {
        String limits = limit.toSeconds() + " " + drainLimit.toSeconds();
        String arguments = Stream.concat(Stream.of(String.join(" ", addresses)), databases.stream())
                .map(Scripts::quote)
                .collect(joining(" "));
        return checked(command("hold " + limits + " " + arguments));
    }

    /** Resumes PgBouncer if dbops paused it for this component, and returns the script's output. Leaves a pause by anyone else alone. */
    Output release() {
        PodShell.Result result = command("release");
        Output output = new Output(result.output());
        return output.has("absent") ? output : checked(result);
    }

    private PodShell.Result command(String call) {
        String record = SCRATCH + "/dbops-hold-" + state.cluster().name() + "_" + state.component() + "_";
        return Scripts.run(
                state, pod, container, "hold", "record=" + Scripts.quote(record) + "\n" + FIND + HOLD + call, LIMIT);
    }

    private static String words(Route route) {
        return Scripts.quote(route.host()) + " " + Scripts.quote(route.port());
    }

    private Output run(String purpose, String script) {
        return checked(Scripts.run(state, pod, container, purpose, script, LIMIT));
    }

    /** Throws if the script failed, quoting only the script's own error message. */
    private static Output checked(PodShell.Result result) {
        Output output = new Output(result.output());
        if (!result.succeeded()) {
            throw new IllegalStateException(
                    output.value("error").orElse("dbops' PgBouncer script exited with " + result.exitCode()));
        }
        return output;
    }

    /** A script's output: lines of tab-separated fields, of which the first is the line's type. */
    record Output(String text) {
        /** Returns the fields of each output line that starts with {@code kind} and has exactly {@code fields} more fields. */
        List<List<String>> rows(String kind, int fields) {
            return text.lines()
                    .map(Splitter.on('\t')::splitToList)
                    .filter(row -> row.size() == fields + 1 && row.get(0).equals(kind))
                    .map(row -> row.subList(1, row.size()))
                    .toList();
        }

        Optional<String> value(String kind) {
            return rows(kind, 1).stream().map(row -> row.get(0)).findFirst();
        }

        boolean has(String kind) {
            return value(kind).isPresent();
        }

        Optional<Duration> stall() {
            return value("stall").map(Longs::tryParse).map(Duration::ofMillis);
        }
    }
}
