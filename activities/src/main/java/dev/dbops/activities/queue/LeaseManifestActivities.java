package dev.dbops.activities.queue;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.manifest.ManifestActivities;
import dev.dbops.manifest.ManifestActivities.ManifestRun;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import org.jspecify.annotations.Nullable;

/**
 * Records which operation manifests have been applied, with one Lease for each, so that no object grows without limit. The Lease has no owner,
 * since a workload may be deleted and recreated, and no label that would make a deploy tool prune it.
 */
public record LeaseManifestActivities(KubernetesClient api) implements ManifestActivities {
    private static final String ANNOTATION = "dbops.dev/applied";

    @Override
    public @Nullable ManifestRun findManifestRun(String namespace, String id) {
        Lease lease = lease(namespace, id);
        return lease == null ? null : parse(lease);
    }

    /** Records in a Lease which workflow run applied a manifest, and returns the stored run. If two writers race, the first one's run is kept. */
    @Override
    public ManifestRun recordManifestRun(String namespace, ManifestRun run) {
        Lease lease = lease(namespace, run.id());
        if (lease == null) {
            create(namespace, run);
            return run;
        }
        ManifestRun stored = parse(lease);
        if (!stored.runId().equals(run.runId()) || run.phase() == null || stored.equals(run)) {
            return stored;
        }
        lease.getMetadata().getAnnotations().put(ANNOTATION, json(run));
        api.resource(lease).update();
        return run;
    }

    private void create(String namespace, ManifestRun run) {
        Lease lease = new LeaseBuilder()
                .withNewMetadata()
                .withName(name(run.id()))
                .withNamespace(namespace)
                .addToLabels("app.kubernetes.io/managed-by", Kubernetes.FIELD_MANAGER)
                .addToAnnotations(ANNOTATION, json(run))
                .endMetadata()
                .withNewSpec()
                .withHolderIdentity(run.id())
                .endSpec()
                .build();
        try {
            api.resource(lease).create();
        } catch (KubernetesClientException failure) {
            throw Faults.hasCode(failure, 404) ? new Refusal("there is no namespace " + namespace) : failure;
        }
    }

    private @Nullable Lease lease(String namespace, String id) {
        return api.leases().inNamespace(namespace).withName(name(id)).get();
    }

    private static ManifestRun parse(Lease lease) {
        try {
            return Payloads.json().readValue(Pods.annotation(lease, ANNOTATION).orElse(""), ManifestRun.class);
        } catch (JsonProcessingException unreadable) {
            throw new PermanentFailure("the Lease " + lease.getMetadata().getName()
                    + " cannot be read, so the manifest may have run already; if it has not, delete that Lease");
        }
    }

    private static String json(ManifestRun run) {
        return Payloads.json().valueToTree(run).toString();
    }

    /** Returns the Lease's name for a manifest id. An id contains a slash, so dnsLabel always appends a hash, which keeps the names distinct. */
    private static String name(String id) {
        return Digests.dnsLabel("dbops-applied-" + id);
    }
}
