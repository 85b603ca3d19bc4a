package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.engine.postgres.ManagedPostgresCopy;
import dev.dbops.engine.postgres.PostgresCopy;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.isolation.CopyTemplate;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Copyable;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Checks a copy under CloudNativePG, whose settings {@link ClusterCopy} has put in the Cluster's spec. */
record InstanceCopy(PostgresCopy postgres) implements ManagedPostgresCopy {
    @Override
    public void isolate(CopyTemplate template, ComponentState source, Namespace namespace) {
        throw new IllegalStateException("the operator builds the pods of a Cluster, so it has no template");
    }

    @Override
    public Optional<Pending> secure(ComponentState state, Pod member, Copy copy, Duration age) {
        PostgresCopy.State seen =
                postgres.ask(state, member, copy.purpose() == Copy.Purpose.MIGRATION ? Map.of() : PostgresCopy.IDLE);
        if (copy.recovery() == null) {
            Copyable.requireOwnData(member, seen.age(), age);
        }
        if (!seen.wrong().isEmpty()) {
            throw new PermanentFailure(
                    Pods.name(member) + " could run restored subscriptions or scheduled jobs, because the backup has "
                            + Names.list(seen.wrong()) + " set by ALTER SYSTEM" + Failures.NEXT
                            + "move that to spec.postgresql.parameters, and take a new backup");
        }
        return Optional.empty();
    }
}
