package dev.dbops.recovery;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.BackupAges;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** When a cluster was last backed up, and when a drill last passed. dbops keeps its own times in a Lease, so that it never writes to the workload. */
public record BackupTimes(KubernetesClient api, ClusterRef ref, ManagedCluster cluster) {
    private static final String BACKUP = "dbops.dev/last-backup";
    private static final String DRILL = "dbops.dev/last-drill";

    /** When dbops last found that a backup had failed, although Kubernetes may count its Job as a success. */
    private static final String FAILURE = "dbops.dev/last-backup-failure";

    private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);

    public void backedUp(String backup) {
        note(BACKUP, backup);
    }

    public void backupFailed(String backup) {
        note(FAILURE, backup);
    }

    void drilled(String copy) {
        note(DRILL, copy);
    }

    /** Returns a text that changes whenever dbops has seen a backup end. */
    public String revision() {
        return lease().map(found -> found.getMetadata().getResourceVersion()).orElse("");
    }

    public BackupAges ages() {
        Optional<Lease> lease = lease();
        Optional<Instant> failure = time(lease, FAILURE);
        Optional<Instant> scheduled = lastScheduled()
                .filter(time -> failure.filter(
                                failed -> Duration.between(time, failed).abs().compareTo(CLOCK_SKEW) < 0)
                        .isEmpty());
        Instant backup = Stream.concat(time(lease, BACKUP).stream(), scheduled.stream())
                .max(Comparator.naturalOrder())
                .orElse(null);
        return BackupAges.of(backup, time(lease, DRILL).orElse(null), Instant.now());
    }

    /** Returns the last backup that Kubernetes shows. A wrong annotation, or a missing permission, must not break 'dbops describe'. */
    Optional<Instant> lastScheduled() {
        try {
            return BackupMethods.of(api, ref, cluster).stream()
                    .flatMap(method -> method.lastCompleted().stream())
                    .max(Comparator.naturalOrder());
        } catch (Refusal | KubernetesClientException failure) {
            if (Faults.isTransient(failure)) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    /** Returns the object that the records belong to, whichever of its names the cluster was called by. */
    static HasMetadata owner(ManagedCluster cluster) {
        return cluster.resources().stream()
                .filter(resource ->
                        Pods.annotation(resource, BackupMethods.ANNOTATION).isPresent())
                .findFirst()
                .orElse(cluster.resources().get(0));
    }

    static ObjectMeta metadata(ManagedCluster cluster, String name) {
        return Pods.ownedBy(owner(cluster), name);
    }

    /** Stores the time and the name, unless an earlier attempt has. */
    private void note(String event, String name) {
        Optional<Lease> found = lease();
        if (found.flatMap(each -> Pods.annotation(each, event))
                .filter(value -> value.endsWith(" " + name))
                .isPresent()) {
            return;
        }
        Lease lease = found.orElseGet(
                () -> new LeaseBuilder().withMetadata(metadata(cluster, name())).build());
        lease.getMetadata().getAnnotations().put(event, Instant.now() + " " + name);
        if (found.isPresent()) {
            api.resource(lease).update();
        } else {
            api.resource(lease).create();
        }
    }

    private Optional<Lease> lease() {
        return Lookup.find(api.leases(), ref.namespace(), name());
    }

    private String name() {
        return "dbops-backups-" + Pods.uid(owner(cluster));
    }

    private static Optional<Instant> time(Optional<Lease> lease, String event) {
        return lease.flatMap(found -> Pods.annotation(found, event))
                .map(value -> Instant.parse(value.replaceFirst(" .*", "")));
    }
}
