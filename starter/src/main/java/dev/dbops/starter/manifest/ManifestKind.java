package dev.dbops.starter.manifest;

import dev.dbops.operation.Options;
import java.util.List;

/** One kind of document that {@code apply} runs. To add one, implement this and list it in {@link Manifests}. */
public interface ManifestKind {
    String kind();

    List<String> apiVersions();

    /**
     * Checks a document with no server, and throws what {@link Field#error} makes if it cannot be run. Its kind, version
     * and metadata have been checked already.
     *
     * @param defaults what the command line's flags ask of an operation, where the document does not say
     */
    Manifest read(Field document, Metadata metadata, Options defaults);
}
