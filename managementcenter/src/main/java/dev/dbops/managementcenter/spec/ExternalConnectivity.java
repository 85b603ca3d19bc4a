package dev.dbops.managementcenter.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record ExternalConnectivity(
        @JsonProperty(defaultValue = "LoadBalancer") ServiceType type,
        @Nullable Ingress ingress,
        @Nullable Route route) {

    static final ExternalConnectivity DEFAULT = new ExternalConnectivity(ServiceType.LoadBalancer, null, null);

    public ExternalConnectivity {
        type = requireNonNullElse(type, ServiceType.LoadBalancer);
    }

    /** Returns Management Center's context path: the Ingress's path, or "/" without an Ingress. It applies to the Service and Route too. */
    public String rootPath() {
        return ingress == null ? "/" : ingress.path();
    }

    public enum ServiceType {
        ClusterIP,
        NodePort,
        LoadBalancer
    }

    public record Ingress(
            @JsonProperty(required = true) String hostname,
            String ingressClassName,
            Map<String, String> annotations,
            @JsonProperty(defaultValue = "/") String path) {
        public Ingress {
            ingressClassName = requireNonNullElse(ingressClassName, "");
            annotations = requireNonNullElse(annotations, Map.of());
            path = requireNonNullElse(path, "/");
        }
    }

    public record Route(
            @JsonProperty(required = true) @JsonPropertyDescription("If empty, OpenShift picks one.")
            String hostname) {}
}
