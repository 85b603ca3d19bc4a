package dev.dbops.starter.manifest;

import dev.dbops.operation.Options;
import java.util.List;

/** A Kubernetes kind that {@code dbops apply} supports. To add a kind, implement this and list it in {@code Verbs.manifestKinds}. */
public interface ManifestKind {
    String kind();

    List<String> apiVersions();

    /**
     * Validates a document offline, and throws {@link Field#error} if it cannot be run. The caller has already checked its
     * kind, apiVersion and metadata.
     *
     * @param defaults the options from the command line, for those that the document does not set
     */
    Manifest read(Field document, Metadata metadata, Options defaults);
}
