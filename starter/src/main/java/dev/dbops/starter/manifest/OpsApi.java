package dev.dbops.starter.manifest;

import java.util.List;
import java.util.stream.Stream;

/** The two API groups in which KubeBlocks has defined OpsRequest. */
enum OpsApi {
    /** KubeBlocks 0.7 and 0.9. */
    APPS(
            "apps.kubeblocks.io/v1alpha1",
            "clusterRef",
            "ttlSecondsBeforeAbort",
            "reconfigure",
            "backupSpec",
            "restoreSpec",
            "restoreFrom",
            "scriptSpec"),
    /** KubeBlocks 1.0. */
    OPERATIONS("operations.kubeblocks.io/v1alpha1");

    /** The fields of a spec that mean the same for every type. */
    static final List<String> GENERAL = List.of(
            "type",
            "clusterName",
            "cancel",
            "force",
            "enqueueOnForce",
            "preConditionDeadlineSeconds",
            "timeoutSeconds",
            "ttlSecondsAfterSucceed",
            "ttlSecondsAfterUnsuccessfulCompletion");

    private static final List<String> PAYLOADS = List.of(
            "switchover",
            "stop",
            "start",
            "restart",
            "reconfigures",
            "horizontalScaling",
            "verticalScaling",
            "volumeExpansion",
            "upgrade",
            "expose",
            "backup",
            "restore",
            "rebuildFrom",
            "custom");

    final String apiVersion;

    @SuppressWarnings("ImmutableEnumChecker") // made by List.of
    private final List<String> ownFields;

    OpsApi(String apiVersion, String... ownFields) {
        this.apiVersion = apiVersion;
        this.ownFields = List.of(ownFields);
    }

    List<String> specFields() {
        return Stream.of(GENERAL, PAYLOADS, ownFields).flatMap(List::stream).toList();
    }

    static boolean isPayload(String field) {
        return !GENERAL.contains(field) && !field.equals("clusterRef") && !field.equals("ttlSecondsBeforeAbort");
    }
}
