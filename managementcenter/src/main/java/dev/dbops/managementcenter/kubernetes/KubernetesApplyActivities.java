package dev.dbops.managementcenter.kubernetes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.managementcenter.ApplyActivities;
import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.EncryptedManifest;
import dev.dbops.managementcenter.Inspection;
import dev.dbops.managementcenter.SpecRevision;
import dev.dbops.managementcenter.WorkerKey;
import dev.dbops.managementcenter.desired.Owner;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Takes resources for the given namespaces, or for all if none is given. */
record KubernetesApplyActivities(
        KubernetesClient client, List<String> namespaces, Consumer<CenterRef> wake, WorkerKeyPair keys)
        implements ApplyActivities {

    @Override
    public WorkerKey publicKey() {
        return keys.publicKey();
    }

    @Override
    public SpecRevision storeEncrypted(EncryptedManifest manifest) {
        return store(keys.decrypt(manifest));
    }

    @Override
    public SpecRevision store(CenterManifest manifest) {
        SpecRevision checked = check(manifest);
        if (manifest.dryRun()) {
            return checked;
        }
        SpecRevision stored = apply(manifest, List.of()).revision(checked.secrets());
        wake.accept(manifest.center());
        return stored;
    }

    private SpecRevision check(CenterManifest manifest) {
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
            throw Faults.permanent(e) ? new Refusal(Faults.describe(e)) : e;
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
        return Rejections.reworded(Kind.ManagementCenter, () -> write(manifest, dryRun));
    }

    private CenterResource write(CenterManifest manifest, List<String> dryRun) {
        PatchContext.Builder options = new PatchContext.Builder()
                .withFieldManager(Kubernetes.FIELD_MANAGER)
                .withFieldValidation("Strict")
                .withDryRun(dryRun);
        var resources =
                Kind.ManagementCenter.in(client).inNamespace(manifest.center().namespace());
        Optional<GenericKubernetesResource> live = Kind.ManagementCenter.get(client, manifest.center());
        GenericKubernetesResource stored;
        if (live.isPresent()) {
            stored = resources
                    .resource(live.get())
                    .patch(options.withPatchType(PatchType.JSON).build(), replacement(manifest, live.get()));
        } else {
            GenericKubernetesResource created = creation(manifest);
            stored = resources
                    .resource(created)
                    .patch(
                            options.withPatchType(PatchType.SERVER_SIDE_APPLY).build(),
                            client.getKubernetesSerialization().asJson(created));
        }
        return new CenterResource(client, stored);
    }

    private static GenericKubernetesResource creation(CenterManifest manifest) {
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
        return resource;
    }

    /** The whole spec is replaced: an apply would keep an Ingress that the file no longer has, if kubectl had added it. */
    private static String replacement(CenterManifest manifest, GenericKubernetesResource live) {
        Map<String, String> labels = new TreeMap<>(live.getMetadata().getLabels());
        labels.putAll(manifest.labels());
        Map<String, String> annotations = new TreeMap<>(live.getMetadata().getAnnotations());
        annotations.putAll(manifest.annotations());
        ArrayNode patch = Payloads.json().createArrayNode();
        Map.of(
                        "/metadata/resourceVersion",
                        live.getMetadata().getResourceVersion(),
                        "/metadata/labels",
                        labels,
                        "/metadata/annotations",
                        annotations,
                        "/spec",
                        manifest.spec())
                .forEach((path, value) -> patch.addObject()
                        .put("op", "add")
                        .put("path", path)
                        .set("value", Payloads.json().valueToTree(value)));
        if (manifest.spec().isEmpty()) {
            // Hazelcast's CRD takes a resource with no spec, but not one with an empty spec.
            patch.addObject().put("op", "remove").put("path", "/spec");
        }
        return patch.toString();
    }
}
