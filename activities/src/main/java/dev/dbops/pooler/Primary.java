package dev.dbops.pooler;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The member that leads, as the far end of poolers' routes. */
record Primary(ComponentState state, Pod pod, String container, Services services) {
    /**
     * A trial connection that ended here.
     *
     * @param seen false where that rests on the Service's selector, which the pooler's node may be late to follow
     */
    record Arrival(PgBouncer.Trace trace, boolean seen) {}

    static Optional<Primary> in(LiveComponent.Look look, Services services) {
        return look.component()
                .primary()
                .flatMap(member -> look.state().pod(member.name()))
                .map(pod -> new Primary(
                        look.state(), pod, look.component().database().container(), services));
    }

    String name() {
        return Pods.name(pod);
    }

    /** Whether the route is to a Service for the replicas alone. */
    boolean isBypassedBy(Route route) {
        List<String> selected = selected(route).stream().map(Pods::name).toList();
        return !selected.isEmpty() && !selected.contains(name());
    }

    /** Tries each route from the pooler's pod. Its address shows here unless it is translated, and then a login is begun instead. */
    List<Arrival> reachedFrom(PgBouncer pooler, Collection<Route> routes) {
        List<PgBouncer.Trace> traces = pooler.trace(routes);
        String sockets = sockets(traces);
        List<Arrival> arrivals = new ArrayList<>();
        List<PgBouncer.Trace> unseen = new ArrayList<>();
        for (PgBouncer.Trace trace : traces) {
            List<String> serving = serving(trace.route());
            boolean anyMember = serving.size() > 1 && serving.contains(name()); // which one a trial reaches is chance
            if (sockets.contains(trace.from()) || anyMember) {
                arrivals.add(new Arrival(trace, sockets.contains(trace.from())));
            } else if (services.includes(trace.route())) { // others' servers are spared the login
                unseen.add(trace);
            }
        }
        List<PgBouncer.Knock> knocks = pooler.knock(unseen);
        String users = knocks.stream().anyMatch(PgBouncer.Knock::awaitsPassword) ? usersLoggingIn() : "";
        for (PgBouncer.Knock knock : knocks) {
            if (users.contains(knock.user())) {
                arrivals.add(new Arrival(knock.trace(), true));
            } else if (!knock.awaitsPassword() && serving(knock.trace().route()).equals(List.of(name()))) {
                arrivals.add(new Arrival(knock.trace(), false));
            }
        }
        return arrivals;
    }

    private List<Pod> selected(Route route) {
        return services.selected(route, state.pods());
    }

    private List<String> serving(Route route) {
        return selected(route).stream().filter(Pods::ready).map(Pods::name).toList();
    }

    private String sockets(List<PgBouncer.Trace> traces) {
        return traces.isEmpty()
                ? ""
                : run("grep -hosF "
                        + traces.stream()
                                .map(trace -> "-e " + Scripts.quote(trace.from()))
                                .collect(joining(" "))
                        + " /proc/net/tcp /proc/net/tcp6");
    }

    /** No whole name is in the command, whose own process is among those that it reads. */
    private String usersLoggingIn() {
        return run("cat /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep -o '" + PgBouncer.TRIAL_USER + "[0-9a-f]*'");
    }

    private String run(String script) {
        return Scripts.run(state, pod, container, "trace", script, Duration.ofSeconds(15))
                .output();
    }
}
