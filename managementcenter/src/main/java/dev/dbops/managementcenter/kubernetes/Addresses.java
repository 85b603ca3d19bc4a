package dev.dbops.managementcenter.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;

/** Computes Management Center's external addresses from the live objects, not from the spec. */
final class Addresses {
    private Addresses() {}

    static String of(OwnedObjects objects) {
        JsonNode service = tree(objects, Kind.Service);
        JsonNode rule = tree(objects, Kind.Ingress).at("/spec/rules/0");
        JsonNode route = tree(objects, Kind.Route);
        // The Ingress's path is the context path, so it applies to every address.
        String path = rule.at("/http/paths/0/path").asText().replaceFirst("^/$", "");
        List<String> addresses = new ArrayList<>();
        if (service.at("/spec/type").asText().equals("LoadBalancer")) {
            for (JsonNode entry : service.at("/status/loadBalancer/ingress")) {
                String host = entry.path("ip").asText(entry.path("hostname").asText());
                service.at("/spec/ports")
                        .forEach(port -> add(addresses, host, port.path("port").asInt(), path));
            }
        }
        add(addresses, rule.path("host").asText(), 80, path);
        add(
                addresses,
                route.at("/spec/host").asText(route.at("/status/ingress/0/host").asText()),
                80,
                path);
        return String.join(",", addresses);
    }

    private static void add(List<String> addresses, String host, int port, String path) {
        if (!host.isEmpty()) {
            addresses.add((host.contains(":") ? "[" + host + "]" : host) + ":" + port + path);
        }
    }

    private static JsonNode tree(OwnedObjects objects, Kind kind) {
        return objects.ours(kind, JsonNode.class).orElse(MissingNode.getInstance());
    }
}
