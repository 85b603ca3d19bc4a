package dev.dbops.starter.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Restored;
import dev.dbops.starter.client.Unreachable;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.concurrent.CompletionException;

/** Reads a restored cluster's manifests from Kubernetes with the user's own credentials, since they may hold passwords that the worker must not pass on. */
public final class RestoredManifests {
    private RestoredManifests() {}

    /** Returns the manifests, or the command that prints them if the kubeconfig cannot read them. Empty unless a cluster was restored. */
    public static String text(OperationStatus status) {
        Restored restored = status.restored();
        if (restored == null || restored.manifests() == null) {
            return "";
        }
        String command = "kubectl get configmap -n " + status.namespace() + " " + restored.manifests()
                + " -o 'jsonpath={.data.*}'";
        return read(status, restored.manifests())
                .map(text -> "Manifests to carry into git (" + command + " prints them again):\n" + text)
                .orElse("To print the manifests to carry into git, run: " + command);
    }

    private static Optional<String> read(OperationStatus status, String configMap) {
        try {
            Config config = Config.autoConfigure(null);
            if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
                return Optional.empty();
            }
            try (ApiServer api = new ApiServer(config)) {
                JsonNode found = api.get("/api/v1/namespaces/" + status.namespace() + "/configmaps/" + configMap)
                        .json();
                // The kubeconfig may be for another Kubernetes cluster than the worker's.
                boolean same = found.at("/metadata/annotations")
                        .path(Restored.OPERATION)
                        .asText()
                        .equals(status.id());
                return Optional.ofNullable(
                                found.path("data").path(Restored.MANIFESTS_KEY).textValue())
                        .filter(text -> same);
            }
        } catch (KubernetesClientException | CompletionException | Unreachable unusable) {
            return Optional.empty();
        }
    }
}
