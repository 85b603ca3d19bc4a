package dev.dbops.pooler;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.PgBouncer.Route;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The PostgreSQL primary's pod, in which dbops checks whether test connections from a PgBouncer pod arrive. */
record Primary(ComponentState state, Pod pod, String container, Services services) {
    /**
     * A test connection from a PgBouncer pod that reached the primary.
     *
     * @param seen true if it was observed on the primary; false if inferred from the Service's selector, which kube-proxy may not have applied yet
     */
    record Reached(PgBouncer.Trace trace, boolean seen) {}

    static Optional<Primary> in(LiveComponent.Snapshot snapshot, Services services) {
        String container = snapshot.component().database().container();
        return snapshot.state()
                .primaryPod(snapshot.component())
                .map(pod -> new Primary(snapshot.state(), pod, container, services));
    }

    String name() {
        return Pods.name(pod);
    }

    /** Returns whether PgBouncer's target host is a Service that selects only replicas. */
    boolean isBypassedBy(Route route) {
        List<String> selected = selected(route).stream().map(Pods::name).toList();
        return !selected.isEmpty() && !selected.contains(name());
    }

    /** Returns the test connections from the PgBouncer pod that show up in the primary's /proc/net/tcp. If NAT hides one, tries a test login. */
    List<Reached> reachedFrom(PgBouncer pooler, List<PgBouncer.Trace> traces) {
        String sockets = sockets(traces);
        List<Reached> reached = new ArrayList<>();
        List<PgBouncer.Trace> unseen = new ArrayList<>();
        for (PgBouncer.Trace trace : traces) {
            List<String> serving = serving(trace.route());
            boolean anyMember = serving.size() > 1
                    && serving.contains(name()); // a Service with several pods may send the test elsewhere
            if (sockets.contains(trace.from()) || anyMember) {
                reached.add(new Reached(trace, sockets.contains(trace.from())));
            } else if (services.includes(trace.route())) { // never try a login on a server outside this namespace
                unseen.add(trace);
            }
        }
        List<PgBouncer.LoginProbe> logins = pooler.probeLogins(unseen);
        String users = logins.stream().anyMatch(PgBouncer.LoginProbe::awaitsPassword) ? usersLoggingIn() : "";
        for (PgBouncer.LoginProbe login : logins) {
            if (users.contains(login.user())) {
                reached.add(new Reached(login.trace(), true));
            } else if (!login.awaitsPassword() && serving(login.trace().route()).equals(List.of(name()))) {
                reached.add(new Reached(login.trace(), false));
            }
        }
        return reached;
    }

    private List<Pod> selected(Route route) {
        return services.selected(route, state.pods());
    }

    private List<String> serving(Route route) {
        return selected(route).stream().filter(Pods::ready).map(Pods::name).toList();
    }

    private String sockets(List<PgBouncer.Trace> traces) {
        String patterns = traces.stream()
                .map(trace -> " -e " + Scripts.quote(trace.from()))
                .collect(joining());
        return traces.isEmpty() ? "" : run("grep -hosF" + patterns + " /proc/net/tcp /proc/net/tcp6");
    }

    /** Returns the user names of dbops' test logins that are in progress on the primary, which PostgreSQL shows in its process titles. */
    private String usersLoggingIn() {
        return run("cat /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep -o '" + PgBouncer.PROBE_USER + "[0-9a-f]*'");
    }

    private String run(String script) {
        return Scripts.run(state, pod, container, "trace", script, Duration.ofSeconds(15))
                .output();
    }
}
