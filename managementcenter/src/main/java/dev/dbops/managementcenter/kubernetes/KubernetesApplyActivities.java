package dev.dbops.managementcenter.kubernetes;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Writes ManagementCenter resources to Kubernetes. Only {@code namespaces} are allowed, or any namespace if that list is empty. */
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
            throw new Refusal("cannot apply a ManagementCenter in the namespace "
                    + manifest.center().namespace() + ": the worker serves only these namespaces: "
                    + String.join(", ", namespaces));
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
                        : "the ManagementCenter is being deleted; apply it again when the deletion has finished");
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
        GenericKubernetesResource object = live.orElseGet(() -> creation(manifest));
        options.withPatchType(live.isPresent() ? PatchType.JSON : PatchType.SERVER_SIDE_APPLY);
        String patch = live.isPresent()
                ? replacement(manifest, object)
                : client.getKubernetesSerialization().asJson(object);
        return new CenterResource(client, resources.resource(object).patch(options.build(), patch));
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

    /**
     * Returns a JSON patch that replaces the whole spec. Server-side apply would keep a field, such as ingress, that was added with
     * kubectl and is no longer in the manifest.
     */
    private static String replacement(CenterManifest manifest, GenericKubernetesResource live) {
        Map<String, String> labels = new TreeMap<>(live.getMetadata().getLabels());
        labels.putAll(manifest.labels());
        Map<String, String> annotations = new TreeMap<>(live.getMetadata().getAnnotations());
        annotations.putAll(manifest.annotations());
        List<Map<String, Object>> patch = new ArrayList<>();
        patch.add(add("/metadata/resourceVersion", live.getMetadata().getResourceVersion()));
        patch.add(add("/metadata/labels", labels));
        patch.add(add("/metadata/annotations", annotations));
        patch.add(add("/spec", manifest.spec()));
        if (manifest.spec().isEmpty()) {
            // Hazelcast's CRD accepts a missing spec, but not an empty one.
            patch.add(Map.of("op", "remove", "path", "/spec"));
        }
        return Payloads.json().valueToTree(patch).toString();
    }

    private static Map<String, Object> add(String path, Object value) {
        return Map.of("op", "add", "path", path, "value", value);
    }
}
