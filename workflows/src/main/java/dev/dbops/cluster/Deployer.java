package dev.dbops.cluster;

import java.util.List;
import java.util.Map;

/**
 * The tool that deploys an object from a source, as far as Kubernetes' record of field managers shows it.
 *
 * @param failsOnConflict whether it applies on the server, and does not force
 * @param sets the paths that it has set, among those that operations change, such as spec.replicas
 * @param others the managers of such paths that it has not set
 */
public record Deployer(String name, boolean failsOnConflict, List<String> sets, Map<String, String> others) {
    public static final String HELM = "Helm";
}
