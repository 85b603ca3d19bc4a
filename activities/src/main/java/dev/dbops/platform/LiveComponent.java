package dev.dbops.platform;

import static java.util.Objects.requireNonNull;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import java.time.Duration;
import java.util.function.Function;

/**
 * A Temporal activity's access to one component: both its Kubernetes objects and the database that runs in them.
 *
 * @param restoring whether the activity is part of an undo or a repair
 * @param byRole whether the operation's plan relies on knowing which member is the primary
 */
public record LiveComponent(
        Kubernetes kubernetes, ClusterRef cluster, ManagedComponent managed, boolean restoring, boolean byRole) {

    /** One look at a component: the raw workload and pods (state), the database's own answers (reading), and the two combined (component). */
    public record Snapshot(ComponentState state, Component component, DatabaseState reading) {}

    public Engine engine() {
        return managed.engine();
    }

    /** Reads the workload and its pods, without asking the database. */
    public ComponentState read() {
        return managed.read(kubernetes, cluster);
    }

    public Snapshot snapshot() {
        ComponentState state = read();
        DatabaseState reading = engine().observe(state);
        return new Snapshot(
                state,
                Snapshots.of(state, engine(), byRole ? Snapshots.requiringRoles(reading) : reading, restoring),
                reading);
    }

    /** Returns the snapshot's component with the results of the slower safety checks added: where data is stored, and which hazards apply. */
    public Component survey(Snapshot snapshot) {
        Component surveyed = Snapshots.surveyed(snapshot.state(), engine(), snapshot.component(), restoring);
        return Storage.declaredStateless(snapshot.state().resource())
                ? surveyed.with(requireNonNull(surveyed.survey()).withNothingToLose())
                : surveyed;
    }

    /** Takes a new snapshot whenever the pods or the workload change, until the check passes. */
    public <T> T await(String awaited, Duration limit, Function<Snapshot, Finding<T>> check) {
        return waitFor(awaited, limit).until(() -> check.apply(snapshot()));
    }

    public Wait waitFor(String awaited, Duration limit) {
        return waitFor(awaited, limit, "then try again");
    }

    /** Creates a wait on this component. On a timeout, the error tells the user to run "dbops describe", followed by the text in {@code then}. */
    public Wait waitFor(String awaited, Duration limit, String then) {
        String advice = "see 'dbops describe " + cluster.name() + " -n " + cluster.namespace() + "', " + then;
        return new Wait(awaited, limit, advice, managed.watched());
    }
}
