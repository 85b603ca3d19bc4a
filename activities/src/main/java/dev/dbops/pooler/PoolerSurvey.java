package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import dev.dbops.pooler.PauseProblem.Kind;
import dev.dbops.pooler.PgBouncer.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which of a component's PgBouncer pods can be paused. If both lists are empty, PgBouncer connects only to replicas.
 *
 * @param pausable the pods that connect to the primary and can be paused
 * @param problems why some or all pods cannot be paused
 */
record PoolerSurvey(List<PoolerPod> pausable, List<PauseProblem> problems) {
    static final PoolerSurvey NONE = new PoolerSurvey(List.of(), List.of());

    /** How many times to test whether a PgBouncer pod connects to the primary. A single test can give a false negative, which would leave the pod unpaused. */
    private static final int PROBES = 3;

    /** Inspects each PgBouncer pod, and tests whether it connects to the primary. An unresponsive pod is listed as a problem, not thrown. */
    static PoolerSurvey find(Poolers poolers, LiveComponent.Snapshot snapshot, Services services) {
        Optional<Primary> found = Primary.in(snapshot, services);
        if (found.isEmpty()) {
            return blockedBy(
                    new PauseProblem(Kind.NO_PRIMARY, "", snapshot.component().name() + " currently has no primary"));
        }
        Primary primary = found.get();
        List<PauseProblem> problems = new ArrayList<>();
        poolers.obstacles().forEach(why -> problems.add(new PauseProblem(Kind.ANNOTATION, "", why)));
        List<PoolerPod> asked = new ArrayList<>();
        for (PoolerSurvey one : Parallel.map(podsOf(poolers, snapshot.state()), pod -> ask(pod, primary))) {
            asked.addAll(one.pausable);
            problems.addAll(one.problems);
        }
        Set<Route> ours =
                asked.stream().flatMap(pooler -> pooler.routes().stream()).collect(Collectors.toSet());
        List<PoolerPod> pausable = new ArrayList<>();
        for (PoolerPod pooler : asked) {
            String name = pooler.name();
            pooler.missed(ours).ifPresent(route -> problems.add(noRoute(name, name + " to " + route, primary, "")));
            if (!pooler.traces().isEmpty()) {
                Optional<PauseProblem> problem = pooler.pod().termination().or(pooler::problem);
                problem.ifPresentOrElse(problems::add, () -> pausable.add(pooler));
            }
        }
        if (pausable.isEmpty() && problems.isEmpty()) {
            whyNone(asked, primary).ifPresent(problems::add);
        }
        return new PoolerSurvey(pausable, problems);
    }

    /** Returns the running PgBouncer pods, including terminating ones, which may still have clients. */
    static List<PgBouncer> podsOf(Poolers poolers, ComponentState state) {
        return poolers.pods().stream()
                .map(pod -> new PgBouncer(state, pod, Poolers.container(pod.getSpec())))
                .filter(PgBouncer::runs)
                .toList();
    }

    /** Returns the PgBouncer pods that the plan says will be paused, and the kinds of problem that it warns of. Empty if no pod can be paused. */
    Optional<PlannedPause> promise(String component) {
        if (pausable.isEmpty()) {
            return Optional.empty();
        }
        List<String> certain = pausable.stream()
                .filter(pooler -> !pooler.sessionPooling())
                .map(PoolerPod::name)
                .filter(name -> !hasProblem(name))
                .toList();
        List<String> excused = Stream.concat(
                        declared().stream().map(PauseProblem::kind),
                        pausable.stream().filter(PoolerPod::sessionPooling).map(any -> Kind.OPEN_SESSION))
                .map(Kind::name)
                .distinct()
                .toList();
        return Optional.of(new PlannedPause(component, certain, excused));
    }

    /** Returns the problems that the plan warns of. A terminating PgBouncer pod is left out if another pod can take its clients. */
    List<PauseProblem> declared() {
        return problems.stream()
                .filter(problem -> problem.kind() != Kind.ENDS_SOON || pausable.isEmpty())
                .toList();
    }

    boolean accountsFor(String pod) {
        return pausable.stream().anyMatch(pooler -> pooler.name().equals(pod)) || hasProblem(pod);
    }

    private boolean hasProblem(String pod) {
        return problems.stream().anyMatch(problem -> problem.pod().equals(pod));
    }

    private static Optional<PauseProblem> whyNone(List<PoolerPod> asked, Primary primary) {
        if (asked.isEmpty()) {
            return Optional.of(new PauseProblem(Kind.NO_POD, "", "no pod of the pooler is running"));
        }
        List<String> unconfirmed = asked.stream()
                .filter(pooler -> pooler.inspection().routes().isEmpty()
                        || !pooler.inspection().routes().stream().allMatch(primary::isBypassedBy))
                .map(PoolerPod::name)
                .toList();
        String hint = " (PgBouncer points at another server, or a proxy is in between)";
        return unconfirmed.isEmpty()
                ? Optional.empty()
                : Optional.of(noRoute("", Names.list(unconfirmed), primary, hint));
    }

    private static PauseProblem noRoute(String pod, String from, Primary primary, String hint) {
        String text = "no connection from " + from + " was seen to arrive at " + primary.name() + hint;
        return new PauseProblem(Kind.NO_ROUTE, pod, text);
    }

    private static PoolerSurvey ask(PgBouncer pod, Primary primary) {
        try {
            Inspection inspection = pod.inspect();
            List<Route> unseen = new ArrayList<>(inspection.routes());
            unseen.removeIf(primary::isBypassedBy);
            List<PgBouncer.Trace> seen = new ArrayList<>();
            for (int attempt = 0; attempt < PROBES && !unseen.isEmpty(); attempt++) {
                primary.reachedFrom(pod, pod.trace(unseen)).forEach(probe -> seen.add(probe.trace()));
                seen.forEach(trace -> unseen.remove(trace.route()));
            }
            return new PoolerSurvey(List.of(new PoolerPod(pod, inspection, seen)), List.of());
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return blockedBy(pod.termination().orElseGet(() -> pod.noResponse(fault)));
        }
    }

    private static PoolerSurvey blockedBy(PauseProblem problem) {
        return new PoolerSurvey(List.of(), List.of(problem));
    }
}
