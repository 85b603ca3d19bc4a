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
 * A component as an activity works with it: its platform and its engine, looked at together.
 *
 * @param restoring whether that is for an undo or a repair
 * @param byRole whether the plan was made from roles that the members showed
 */
public record LiveComponent(
        Kubernetes kubernetes, ClusterRef cluster, ManagedComponent managed, boolean restoring, boolean byRole) {

    /** One look: the pods as they were read, and the snapshot made from them and the database's answers. */
    public record Look(ComponentState state, Component component) {}

    public Engine engine() {
        return managed.engine();
    }

    /** Reads the workload and its pods, without asking the database. */
    public ComponentState read() {
        return managed.read(kubernetes, cluster);
    }

    public Look look() {
        ComponentState state = read();
        DatabaseState reading = engine().observe(state);
        return new Look(
                state,
                Snapshots.of(state, engine(), byRole ? Snapshots.insistingOnRoles(reading) : reading, restoring));
    }

    /** Questions the database more closely about what a look showed. */
    public Component survey(Look look) {
        Component surveyed = Surveys.of(look.state(), engine(), look.component(), restoring);
        return Storage.declaredStateless(look.state().resource())
                ? surveyed.with(requireNonNull(surveyed.survey()).withNothingToLose())
                : surveyed;
    }

    /** Looks whenever the pods or the workload change, until the judge has found what is awaited. */
    public <T> T await(String awaited, Duration limit, Function<Look, Finding<T>> judge) {
        return waitFor(awaited, limit).until(() -> judge.apply(look()));
    }

    public Wait waitFor(String awaited, Duration limit) {
        return waitFor(awaited, limit, "then try again");
    }

    /** The same, with what to do once the user has looked. */
    public Wait waitFor(String awaited, Duration limit, String then) {
        String advice = "see 'dbops describe " + cluster.name() + " -n " + cluster.namespace() + "', " + then;
        return new Wait(awaited, limit, advice, managed.watched());
    }
}
