package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.platform.Document;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Reads and sets a component's database version, and lists the available ones. */
sealed interface Versions {
    /** Returns the component's database version, or "" if the Cluster leaves the choice to KubeBlocks. */
    String chosen(JsonNode clusterSpec, String component);

    void choose(ClusterObject.Draft draft, String component, String version);

    List<String> choices();

    /** A database version that is set by the Cluster's clusterVersionRef, and so is shared by all components. */
    record OfCluster(ClusterObject object, String clusterDefinition) implements Versions {
        @Override
        public String chosen(JsonNode clusterSpec, String component) {
            return clusterSpec.path("clusterVersionRef").asText("");
        }

        @Override
        public void choose(ClusterObject.Draft draft, String component, String version) {
            draft.spec().put("clusterVersionRef", version.isEmpty() ? null : version);
        }

        @Override
        public List<String> choices() {
            return object.release().apps("ClusterVersion").list(object.api(), null).stream()
                    .filter(version ->
                            version.text("/spec/clusterDefinitionRef").equals(clusterDefinition))
                    .map(Document::name)
                    .sorted()
                    .toList();
        }
    }

    /** A database version that is set by the component's serviceVersion, which a KubeBlocks ComponentVersion maps to images. */
    record OfComponent(ClusterObject object, Document definition) implements Versions {
        /** Returns the serviceVersion in the Cluster, or else the one in use. A rollback must name a version, or KubeBlocks would pick the newest. */
        @Override
        public String chosen(JsonNode clusterSpec, String component) {
            String named = Document.named(clusterSpec.path("componentSpecs"), component)
                    .path("serviceVersion")
                    .asText("");
            return !named.isEmpty()
                    ? named
                    : object.find(object.release().apps("Component"), component)
                            .map(resolved -> resolved.text("/spec/serviceVersion"))
                            .orElse("");
        }

        @Override
        public void choose(ClusterObject.Draft draft, String component, String version) {
            draft.component(component).put("serviceVersion", version);
        }

        @Override
        public List<String> choices() {
            Stream<String> released = object.release().apps("ComponentVersion").list(object.api(), null).stream()
                    .flatMap(versions -> versions.items("/spec/compatibilityRules")
                            .filter(rule -> Document.texts(rule.path("compDefs")).stream()
                                    .anyMatch(this::matches))
                            .flatMap(rule -> Document.texts(rule.path("releases")).stream())
                            .map(release -> Document.named(versions.at("/spec/releases"), release)
                                    .path("serviceVersion")
                                    .asText("")));
            return Stream.concat(released, Stream.of(definition.text("/spec/serviceVersion")))
                    .filter(version -> !version.isEmpty())
                    .distinct()
                    .sorted()
                    .toList();
        }

        /** Whether a compDefs entry in a ComponentVersion, which is a name prefix or a regex, matches this ComponentDefinition. */
        private boolean matches(String pattern) {
            try {
                String name = definition.name();
                return name.startsWith(pattern)
                        || (!pattern.matches("[-a-z0-9.]*")
                                && Pattern.compile(pattern).matcher(name).find());
            } catch (PatternSyntaxException notAnExpression) {
                return false;
            }
        }
    }
}
