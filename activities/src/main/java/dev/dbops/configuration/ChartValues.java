package dev.dbops.configuration;

import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import java.util.Map;

/** Names the Helm value behind a flag or a variable, for the workloads of Bitnami's charts. */
public final class ChartValues {
    private static final Map<String, String> SECTIONS = Map.of(
            "primary",
            "primary",
            "read",
            "readReplicas",
            "secondary",
            "secondary",
            "master",
            "master",
            "replica",
            "replica",
            "node",
            "replica");

    private ChartValues() {}

    /** Returns " (the Helm value primary.extraFlags)" for "extraFlags" and the primary's workload, or an empty string for any other chart. */
    public static String ofWorkload(ComponentState state, String value) {
        String section = SECTIONS.get(
                Pods.label(state.resource(), "app.kubernetes.io/component").orElse(""));
        return ofChart(state, section == null ? value : section + "." + value);
    }

    /** The same, for a value that applies to all the chart's workloads. */
    public static String ofChart(ComponentState state, String value) {
        boolean bitnami = Pods.label(state.resource(), "helm.sh/chart").isPresent()
                && state.podSpec().getContainers().stream()
                        .flatMap(container -> container.getVolumeMounts().stream())
                        .anyMatch(mount -> mount.getMountPath().contains("/bitnami/"));
        return bitnami ? " (the Helm value " + value + ")" : "";
    }
}
