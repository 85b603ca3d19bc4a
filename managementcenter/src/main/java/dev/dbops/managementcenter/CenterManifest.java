package dev.dbops.managementcenter;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Request;
import java.util.Map;

/**
 * A ManagementCenter manifest that is to be written to Kubernetes.
 *
 * @param spec as the user wrote it, so that the CRD fills in the defaults
 * @param dryRun whether to run every check but write nothing
 */
public record CenterManifest(
        CenterRef center, Map<String, String> labels, Map<String, String> annotations, JsonNode spec, boolean dryRun)
        implements Request {

    public CenterManifest {
        if (center == null || spec == null || !spec.isObject()) {
            throw new Refusal(
                    "a ManagementCenter request needs the fields 'center' (with a namespace and a name) and 'spec'");
        }
    }

    public CenterManifest asDryRun() {
        return new CenterManifest(center, labels, annotations, spec, true);
    }
}
