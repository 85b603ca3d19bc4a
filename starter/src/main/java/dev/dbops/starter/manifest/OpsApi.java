package dev.dbops.starter.manifest;

import java.util.List;
import java.util.stream.Stream;

/** The two API groups in which KubeBlocks has defined OpsRequest. */
enum OpsApi {
    /** The OpsRequest API of KubeBlocks 0.7 and 0.9, with the spec fields that only it has. */
    APPS(
            "apps.kubeblocks.io/v1alpha1",
            "clusterRef",
            "ttlSecondsBeforeAbort",
            "reconfigure",
            "backupSpec",
            "restoreSpec",
            "restoreFrom",
            "scriptSpec"),
    /** The OpsRequest API of KubeBlocks 1.0. */
    OPERATIONS("operations.kubeblocks.io/v1alpha1");

    /** The fields of an OpsRequest's spec that are common to all request types. */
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

    final String apiVersion;

    @SuppressWarnings("ImmutableEnumChecker") // List.of returns an immutable list
    private final List<String> ownFields;

    OpsApi(String apiVersion, String... ownFields) {
        this.apiVersion = apiVersion;
        this.ownFields = List.of(ownFields);
    }

    List<String> specFields() {
        List<String> sections =
                Stream.of(OpsType.values()).map(type -> type.section).toList();
        List<String> ofUnsupportedTypes = List.of("backup", "restore", "custom");
        return Stream.of(GENERAL, sections, ofUnsupportedTypes, ownFields)
                .flatMap(List::stream)
                .toList();
    }

    static boolean isPayload(String field) {
        return !GENERAL.contains(field) && !field.equals("clusterRef") && !field.equals("ttlSecondsBeforeAbort");
    }
}
