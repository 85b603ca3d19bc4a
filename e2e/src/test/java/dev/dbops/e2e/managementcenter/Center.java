package dev.dbops.e2e.managementcenter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.e2e.Shell;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One ManagementCenter in the lab, handled as a user would with kubectl. */
record Center(KubernetesClient client, String namespace, String name) {
    static final String CONTAINER = "/spec/template/spec/containers/0";
    static final List<String> KINDS =
            List.of("Service", "Ingress", "Route", "Secret", "StatefulSet", "Pod", "PersistentVolumeClaim");
    private static final Map<String, String> GROUPS = Map.of(
            "ManagementCenter",
            "hazelcast.com",
            "Ingress",
            "networking.k8s.io",
            "Route",
            "route.openshift.io",
            "StatefulSet",
            "apps");

    Center create(String spec) {
        ObjectNode manifest = (ObjectNode) yaml("{apiVersion: hazelcast.com/v1alpha1, kind: ManagementCenter}");
        manifest.putObject("metadata").put("name", name);
        manifest.set("spec", yaml(spec));
        client.resource(manifest.toString()).inNamespace(namespace).create();
        return this;
    }

    /** A merge patch of the spec, in which null removes a field. */
    Center edit(String spec) {
        patch("ManagementCenter", "{\"spec\": " + yaml(spec) + "}");
        return this;
    }

    void patch(String kind, String patch) {
        handle(kind).patch(PatchContext.of(PatchType.JSON_MERGE), yaml(patch).toString());
    }

    void playLoadBalancer(String entry) {
        String status =
                yaml("{status: {loadBalancer: {ingress: [" + entry + "]}}}").toString();
        handle("Service").subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), status);
    }

    void delete(String kind) {
        handle(kind).delete();
    }

    void deleteAndWait() {
        delete("ManagementCenter");
        await("ManagementCenter", JsonNode::isMissingNode);
    }

    JsonNode get(String kind) {
        GenericKubernetesResource object = handle(kind).get();
        return object == null
                ? MissingNode.getInstance()
                : client.getKubernetesSerialization().convertValue(object, JsonNode.class);
    }

    String get(String kind, String pointer) {
        return get(kind).at(pointer).asText();
    }

    String adminPassword() {
        return new String(Base64.getDecoder().decode(get("Secret", "/data/admin-password")), StandardCharsets.UTF_8);
    }

    List<String> existingKinds() {
        return KINDS.stream().filter(kind -> !get(kind).isMissingNode()).toList();
    }

    String variable(String variable) {
        return get("StatefulSet")
                .at(CONTAINER + "/env")
                .valueStream()
                .filter(entry -> entry.path("name").asText().equals(variable))
                .map(entry -> entry.path("value").asText())
                .findFirst()
                .orElse("");
    }

    /** Waits for a phase that is of the current spec, as far as the CRD can tell, and returns the status. */
    JsonNode awaitPhase(String phase, String... inMessage) {
        return await("ManagementCenter", resource -> {
                    JsonNode status = resource.path("status");
                    long generation = resource.at("/metadata/generation").asLong();
                    return status.path("observedGeneration").asLong(generation) == generation
                            && status.path("phase").asText().equals(phase)
                            && Stream.of(inMessage)
                                    .allMatch(status.path("message").asText()::contains);
                })
                .path("status");
    }

    JsonNode await(String kind, String pointer, String value) {
        return await(kind, object -> object.at(pointer).asText().equals(value));
    }

    JsonNode await(String kind, Predicate<JsonNode> condition) {
        long deadline = System.currentTimeMillis() + 180_000;
        JsonNode seen = get(kind);
        while (!condition.test(seen)) {
            assertThat(System.currentTimeMillis())
                    .withFailMessage(() -> "gave up on the " + kind + " of " + name + ": " + get(kind) + "\nstatus: "
                            + get("ManagementCenter").path("status"))
                    .isLessThan(deadline);
            Shell.pause(Duration.ofMillis(200));
            seen = get(kind);
        }
        return seen;
    }

    /** The starts that the stand-in has recorded on its volume, and the first words of each command. */
    List<String> commands() {
        return read("/data/commands")
                .lines()
                .map(line -> line.replaceAll(" -H .*| --lenient.*", ""))
                .toList();
    }

    String read(String file) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        try (var cat = client.pods()
                .inNamespace(namespace)
                .withName(name + "-0")
                .writingOutput(content)
                .exec("cat", file)) {
            assertThat(cat.exitCode().join()).isZero();
        }
        return content.toString(StandardCharsets.UTF_8);
    }

    JsonNode yaml(String text) {
        return client.getKubernetesSerialization().unmarshal("# not JSON\n" + text, JsonNode.class);
    }

    Resource<GenericKubernetesResource> handle(String kind) {
        String objectName =
                switch (kind) {
                    case "Pod" -> name + "-0";
                    case "PersistentVolumeClaim" -> "mancenter-storage-" + name + "-0";
                    default -> name;
                };
        return client.genericKubernetesResources(new ResourceDefinitionContext.Builder()
                        .withGroup(GROUPS.getOrDefault(kind, ""))
                        .withVersion(kind.equals("ManagementCenter") ? "v1alpha1" : "v1")
                        .withKind(kind)
                        .withNamespaced(true)
                        .build())
                .inNamespace(namespace)
                .withName(objectName);
    }
}
