package dev.dbops.managementcenter.kubernetes;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.managementcenter.ApplyActivities;
import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.Inspection;
import dev.dbops.managementcenter.Revision;
import dev.dbops.managementcenter.desired.Owner;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.function.Consumer;

public final class KubernetesApplyActivities implements ApplyActivities {
    private final KubernetesClient client;
    private final List<String> namespaces;
    private final Consumer<CenterRef> wake;

    /** Takes resources for the given namespaces, or for all if none is given. */
    public KubernetesApplyActivities(KubernetesClient client, List<String> namespaces, Consumer<CenterRef> wake) {
        this.client = client;
        this.namespaces = namespaces;
        this.wake = wake;
    }

    @Override
    public Revision store(CenterManifest manifest) {
        Revision checked = check(manifest);
        if (manifest.dryRun()) {
            return checked;
        }
        Revision stored = apply(manifest, List.of()).revision(checked.secrets());
        wake.accept(manifest.center());
        return stored;
    }

    private Revision check(CenterManifest manifest) {
        if (!namespaces.isEmpty() && !namespaces.contains(manifest.center().namespace())) {
            throw new Refusal("the worker serves only these namespaces: " + String.join(", ", namespaces));
        }
        if (!Kind.ManagementCenter.isServed(client)) {
            throw new Refusal(
                    "the ManagementCenter CRD is not installed; run kubectl apply --server-side -f deploy/crds/");
        }
        Inspection found;
        try {
            found = KubernetesCenterActivities.inspect(apply(manifest, List.of("All")));
        } catch (KubernetesClientException e) {
            // The API server answers 500 to a field that its schema lacks.
            boolean schema = Faults.describe(e).contains("failed to create typed patch object");
            throw Faults.permanent(e) || schema ? new Refusal(Faults.describe(e)) : e;
        }
        if (found instanceof Inspection.Accepted accepted) {
            return accepted.revision();
        }
        throw new Refusal(
                found instanceof Inspection.Refused refused
                        ? refused.problems()
                        : "it is being deleted; apply it once it has gone");
    }

    private CenterResource apply(CenterManifest manifest, List<String> dryRun) {
        GenericKubernetesResource resource = new GenericKubernetesResourceBuilder()
                .withApiVersion(Owner.API_VERSION)
                .withKind(Owner.KIND)
                .withNewMetadata()
                .withNamespace(manifest.center().namespace())
                .withName(manifest.center().name())
                .withLabels(manifest.labels())
                .withAnnotations(manifest.annotations())
                .endMetadata()
                .build();
        if (!manifest.spec().isEmpty()) {
            resource.setAdditionalProperty("spec", manifest.spec());
        }
        PatchContext options = new PatchContext.Builder()
                .withPatchType(PatchType.SERVER_SIDE_APPLY)
                .withFieldManager("dbops-apply")
                .withForce(true)
                .withDryRun(dryRun)
                .build();
        return new CenterResource(
                client,
                Kind.ManagementCenter.in(client)
                        .inNamespace(manifest.center().namespace())
                        .resource(resource)
                        .patch(options, client.getKubernetesSerialization().asJson(resource)));
    }
}
