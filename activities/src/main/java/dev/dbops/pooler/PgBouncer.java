package dev.dbops.pooler;

import static java.util.stream.Collectors.joining;

import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** One pod of a pooler. Its scripts use the login that the container has, and print none of it. */
record PgBouncer(Site site, Pod pod, String container) {
    private static final String FIND = Scripts.read(PgBouncer.class, "pgbouncer.sh");
    private static final String INSPECT = Scripts.read(PgBouncer.class, "inspect.sh");
    private static final String TRACE = Scripts.read(PgBouncer.class, "trace.sh");
    private static final String HOLD = Scripts.read(PgBouncer.class, "hold.sh");
    private static final Duration LIMIT = Duration.ofSeconds(15);

    /** Writable even where the root file system is not. */
    private static final String SCRATCH = "/dev/shm";

    /** A trial connection. Its ends are spelt as in /proc/net/tcp. */
    record Trace(Route route, String from, String to) {}

    String name() {
        return Pods.name(pod);
    }

    Inspection inspect() {
        return Inspection.of(run("inspect", FIND + INSPECT));
    }

    /** Leaves out the routes that lead nowhere. */
    List<Trace> trace(Collection<Route> routes) {
        String calls = routes.stream()
                .map(route -> "trace " + Scripts.quote(route.host()) + " " + Scripts.quote(route.port()) + " &\n")
                .collect(joining());
        return run("trace", "scratch=" + SCRATCH + "\n" + TRACE + calls + "wait").rows("trace", 4).stream()
                .map(row -> new Trace(new Route(row.get(0), row.get(1)), row.get(2), row.get(3)))
                .toList();
    }

    /** Returns once it has drained, or has given up and resumed. With no database named, it pauses them all. */
    Answer hold(Duration limit, Duration drainLimit, Collection<String> addresses, List<String> databases) {
        return command("hold " + limit.toSeconds() + " " + drainLimit.toSeconds() + " "
                + Stream.concat(Stream.of(String.join(" ", addresses)), databases.stream())
                        .map(Scripts::quote)
                        .collect(joining(" ")));
    }

    /** Ends this component's hold, if there is one, and no other pause. */
    Answer release() {
        return command("release");
    }

    private Answer command(String call) {
        String record = SCRATCH + "/dbops-hold-" + site.cluster().name() + "_" + site.component() + "_";
        return run("hold", "record=" + Scripts.quote(record) + "\n" + FIND + HOLD + call);
    }

    private Answer run(String purpose, String script) {
        PodShell.Result result = Scripts.run(site, pod, container, purpose, script, LIMIT);
        if (!result.succeeded()) {
            throw new IllegalStateException(
                    Redactor.errors(result.errors()).orElse("its script exited with " + result.exitCode()));
        }
        return new Answer(result.output());
    }
}
