package dev.dbops.expose;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requested settings of one Service. An omitted field keeps its current value, or gets a default if the Service is new.
 *
 * @param name the last part of the Service's name, which follows the cluster and component names
 * @param type ClusterIP (the default), NodePort or LoadBalancer
 * @param role the role of the members that the Service selects; by default the primary, unless there is a podSelector
 * @param ports the ports to expose; by default, the ports of the component's built-in Services
 */
public record Exposure(
        String name,
        @Nullable String type,
        @Nullable String role,
        List<Port> ports,
        Map<String, String> annotations,
        Map<String, String> podSelector,
        List<String> ipFamilies,
        @Nullable String ipFamilyPolicy) {
    public static final List<String> TYPES = List.of("ClusterIP", "NodePort", "LoadBalancer");

    /** A port of a Service. {@code targetPort} is a number or the name of a container's port. */
    public record Port(
            @Nullable String name,
            int port,
            @Nullable String targetPort,
            @Nullable Integer nodePort,
            @Nullable String protocol,
            @Nullable String appProtocol) {
        public Port {
            requirePort(port);
            if (nodePort != null) {
                requirePort(nodePort);
            }
            if (name != null) {
                requireLabel("port", name);
            }
            if (targetPort != null && targetPort.matches("\\d{1,9}")) {
                requirePort(Integer.parseInt(targetPort));
            } else if (targetPort != null) {
                requireLabel("target port", targetPort);
            }
            requireOneOf("protocol", protocol, List.of("TCP", "UDP", "SCTP"));
        }

        private static void requirePort(int port) {
            if (port < 1 || port > 65_535) {
                throw new Refusal("a port must be between 1 and 65535, not " + port);
            }
        }
    }

    public Exposure {
        requireLabel("service", name);
        requireOneOf("service type", type, TYPES);
        requireOneOf("IP family policy", ipFamilyPolicy, List.of("SingleStack", "PreferDualStack", "RequireDualStack"));
        ipFamilies.forEach(family -> requireOneOf("IP family", String.valueOf(family), List.of("IPv4", "IPv6")));
        if (role != null) {
            Names.require("role", role);
        }
        if (ports.stream().anyMatch(port -> port == null || (ports.size() > 1 && port.name() == null))) {
            throw new Refusal(
                    "the service " + name + " has several ports, so Kubernetes requires a name for each of them");
        }
        if (Stream.of(annotations, podSelector)
                .flatMap(map -> map.values().stream())
                .anyMatch(Objects::isNull)) {
            throw new Refusal("each annotation and each label of the service " + name + " needs a value");
        }
    }

    /** Returns the settings for a Service that selects the primary, on the component's default ports. */
    public static Exposure of(String name, String type) {
        return new Exposure(name, type, null, List.of(), Map.of(), Map.of(), List.of(), null);
    }

    static void requireLabel(String what, @Nullable String name) {
        if (name == null || !name.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            throw new Refusal(
                    "'" + name + "' is not a valid " + what + " name; use lower-case letters, digits and '-'");
        }
    }

    private static void requireOneOf(String what, @Nullable String value, List<String> choices) {
        if (value != null && !choices.contains(value)) {
            throw new Refusal("there is no " + what + " '" + value + "'; choose from " + Names.list(choices));
        }
    }
}
