package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** CustomResourceDefinitions that a test installs. */
public final class Crds {
    private Crds() {}

    /**
     * Waits until the API server serves the CRDs that {@code kubectl get} finds with these arguments. {@code kubectl
     * wait} would fail on a CRD that is so new that its conditions are still null.
     */
    public static void awaitEstablished(String... selection) {
        List<String> get = Stream.concat(Stream.of("kubectl", "get", "-o", "json"), Stream.of(selection))
                .toList();
        Shell.eventually(() -> {
            JsonNode found = Shell.run(Map.of(), "", get).expect(0).json();
            Iterable<JsonNode> crds = found.has("items") ? found.path("items") : List.of(found);
            assertThat(crds)
                    .isNotEmpty()
                    .allSatisfy(crd -> assertThat(crd.at("/status/conditions"))
                            .as("conditions of %s", crd.at("/metadata/name"))
                            .anyMatch(Crds::isEstablished));
        });
    }

    private static boolean isEstablished(JsonNode condition) {
        return condition.path("type").asText().equals("Established")
                && condition.path("status").asText().equals("True");
    }
}
