package dev.dbops.e2e.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.io.UncheckedIOException;

/** KubeBlocks' objects in one namespace, as JSON. */
record Store(String version, String namespace) {
    boolean modern() {
        return version.equals("1.0");
    }

    String apps(String plural, String name) {
        return path("apps", modern() ? "v1" : "v1alpha1", plural, name);
    }

    String cluster() {
        return apps("clusters", "shop");
    }

    String workload(String name) {
        return path(
                "workloads",
                modern() ? "v1" : "v1alpha1",
                version.equals("0.7") ? "replicatedstatemachines" : "instancesets",
                name);
    }

    String settings() {
        return modern()
                ? path("parameters", "v1alpha1", "componentparameters", "shop-db")
                : apps("configurations", "shop-db");
    }

    private String path(String group, String apiVersion, String plural, String name) {
        return "/apis/%s.kubeblocks.io/%s/namespaces/%s/%s/%s".formatted(group, apiVersion, namespace, plural, name);
    }

    JsonNode get(String path) {
        String text = Lab.API.raw(path);
        return text == null ? MissingNode.getInstance() : new Shell.Result(0, text, "").json();
    }

    void put(String path, JsonNode object) {
        Lab.API.raw(path, "PUT", object.toString());
    }

    void create(String path, JsonNode object) {
        Lab.API.raw(path.replaceAll("/[^/]*$", ""), "POST", object.toString());
    }

    void setStatus(String path, JsonNode object, JsonNode status) {
        boolean same = status.properties().stream()
                .allMatch(field -> field.getValue().equals(object.path("status").get(field.getKey())));
        if (!same) {
            put(path + "/status", object.<ObjectNode>deepCopy().set("status", status));
        }
    }

    static ObjectNode yaml(String text) {
        try {
            return (ObjectNode) new YAMLMapper().readTree(text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
