package dev.dbops.activities.queue;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stores a cluster's operation queue in a Lease, which is deleted when unused. The Lease never expires, and changes only by compare-and-swap. */
record QueueLease(KubernetesClient api, ClusterRef cluster) {
    private static final String ANNOTATION = "dbops.dev/queue";
    private static final int TRIES_ON_CONFLICT = 20;

    /** Returns the queue that the current operation is in, or would join. Tries the cluster name as given first, which usually saves a lookup. */
    static QueueLease of(Clusters clusters, ClusterRef cluster) {
        QueueLease named = new QueueLease(clusters.api(), cluster);
        return named.read().positionOf(Runs.currentRunId()) >= 0 ? named : toJoin(clusters, cluster);
    }

    static QueueLease toJoin(Clusters clusters, ClusterRef cluster) {
        return new QueueLease(clusters.api(), clusters.queueOf(cluster));
    }

    ClusterQueue read() {
        return parse(lease());
    }

    /** Applies the change to the queue in the Lease, retrying on a conflict, and returns the updated queue. */
    ClusterQueue update(UnaryOperator<ClusterQueue> change) {
        for (int tried = 1; ; tried++) {
            Lease lease = lease();
            ClusterQueue before = parse(lease);
            ClusterQueue after = change.apply(before);
            try {
                if (!after.equals(before)) {
                    write(lease, after);
                }
                return after;
            } catch (KubernetesClientException failure) {
                boolean raced = failure.getCode() == 409 || (failure.getCode() == 404 && lease != null);
                if (!raced || tried == TRIES_ON_CONFLICT) {
                    throw failure;
                }
            }
        }
    }

    String howToClear() {
        return "kubectl delete lease " + name() + " -n " + cluster.namespace();
    }

    private void write(@Nullable Lease lease, ClusterQueue queue) {
        if (lease != null && queue.equals(ClusterQueue.EMPTY)) {
            Patch.deleteIfUnchanged(api, lease);
            return;
        }
        String holder =
                queue.entries().isEmpty() ? null : queue.entries().get(0).id();
        Lease wanted = (lease == null ? new LeaseBuilder() : new LeaseBuilder(lease))
                .editOrNewMetadata()
                .withName(name())
                .withNamespace(cluster.namespace())
                .addToLabels("app.kubernetes.io/managed-by", Kubernetes.FIELD_MANAGER)
                .addToAnnotations(ANNOTATION, Payloads.json().valueToTree(queue).toString())
                .endMetadata()
                .withNewSpec()
                .withHolderIdentity(holder)
                .endSpec()
                .build();
        if (lease == null) {
            api.resource(wanted).create();
        } else {
            api.resource(wanted).update();
        }
    }

    private ClusterQueue parse(@Nullable Lease lease) {
        if (lease == null) {
            return ClusterQueue.EMPTY;
        }
        try {
            return Payloads.json().readValue(Pods.annotation(lease, ANNOTATION).orElse(""), ClusterQueue.class);
        } catch (JsonProcessingException unreadable) {
            throw new PermanentFailure("the Lease " + name()
                    + " is not a dbops queue; if nothing needs it, clear it with: " + howToClear());
        }
    }

    private @Nullable Lease lease() {
        return api.leases().inNamespace(cluster.namespace()).withName(name()).get();
    }

    private String name() {
        return Digests.dnsLabel("dbops-queue-" + cluster.name());
    }
}
