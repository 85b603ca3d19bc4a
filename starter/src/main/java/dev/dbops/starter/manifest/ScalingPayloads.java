package dev.dbops.starter.manifest;

import dev.dbops.cluster.Amounts;
import dev.dbops.cluster.Resources;
import dev.dbops.expand.ExpandRequest;
import dev.dbops.operation.OperationRequest;
import dev.dbops.scale.ScaleRequest;
import dev.dbops.template.ResizeRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads HorizontalScaling, VerticalScaling and VolumeExpansion: one operation for each component or volume. */
final class ScalingPayloads {
    private static final String TEMPLATES = "instance templates";

    private ScalingPayloads() {}

    static List<OperationRequest> horizontal(OpsSpec spec) {
        Field list = spec.get("horizontalScaling").required();
        List<Field> entries = spec.api() == OpsApi.APPS
                ? spec.entries(list, "scaleOut", "scaleIn", "shards", "replicas")
                : spec.entries(list, "scaleOut", "scaleIn", "shards");
        return entries.stream().map(entry -> scale(spec, entry)).toList();
    }

    private static OperationRequest scale(OpsSpec spec, Field entry) {
        entry.get("shards").unsupported("shards");
        Field out = entry.get("scaleOut")
                .only("replicaChanges", "instances", "newInstances", "offlineInstancesToOnline", "fromBackup");
        out.get("instances").unsupported(TEMPLATES);
        out.get("newInstances").unsupported(TEMPLATES);
        out.get("offlineInstancesToOnline").unsupported("offline instances");
        out.get("fromBackup").unsupported("scaling out from a backup");
        Field in = entry.get("scaleIn").only("replicaChanges", "instances", "onlineInstancesToOffline");
        in.get("instances").unsupported(TEMPLATES);
        in.get("onlineInstancesToOffline").unsupported("offline instances");

        Field replicas = entry.get("replicas");
        Field added = out.get("replicaChanges");
        Field removed = in.get("replicaChanges");
        if (replicas.isPresent() == (added.isPresent() || removed.isPresent())) {
            throw entry.error("give " + (spec.api() == OpsApi.APPS ? "either replicas, or " : "")
                    + "replicaChanges under scaleOut or scaleIn");
        }
        if (replicas.isPresent()) {
            return replicas.checked(() -> new ScaleRequest(spec.target(entry), spec.options(), replicas.count(), null));
        }
        int by = added.optionalCount().orElse(0) - removed.optionalCount().orElse(0);
        return entry.checked(() -> new ScaleRequest(spec.target(entry), spec.options(), null, by));
    }

    static List<OperationRequest> vertical(OpsSpec spec) {
        List<OperationRequest> requests = new ArrayList<>();
        Field list = spec.get("verticalScaling").required();
        for (Field entry : spec.entries(list, "requests", "limits", "claims", "instances", "classDefRef")) {
            entry.get("instances").unsupported(TEMPLATES);
            entry.get("classDefRef").unsupported("component classes");
            entry.get("claims").unsupported("resource claims");
            Resources resources = new Resources(amounts(entry.get("requests")), amounts(entry.get("limits")));
            if (resources.requests().isEmpty() && resources.limits().isEmpty()) {
                throw entry.error("give requests, limits or both");
            }
            requests.add(entry.checked(
                    () -> new ResizeRequest(spec.target(entry), spec.options(), null, null, null, resources)));
        }
        return requests;
    }

    private static Map<String, String> amounts(Field resources) {
        Map<String, String> amounts = new TreeMap<>();
        for (String name : resources.keys()) {
            Field amount = resources.get(name);
            if (!name.matches("cpu|memory|hugepages-.+")) {
                throw amount.error("unknown resource; choose from cpu, memory and hugepages-SIZE");
            }
            amounts.put(name, amount.checked(() -> quantity(name, amount.text())));
        }
        return amounts;
    }

    private static String quantity(String resource, String text) {
        if (Amounts.parse(text).signum() > 0 && resource.equals("memory")) {
            Amounts.requireBytes(resource, text);
        }
        return text;
    }

    static List<OperationRequest> volumes(OpsSpec spec) {
        List<OperationRequest> requests = new ArrayList<>();
        for (Field entry : spec.entries(spec.get("volumeExpansion").required(), "volumeClaimTemplates", "instances")) {
            entry.get("instances").unsupported(TEMPLATES);
            for (Field claim : entry.get("volumeClaimTemplates").required().items()) {
                String volume = claim.only("name", "storage").get("name").name("volume");
                Field size = claim.get("storage");
                requests.add(
                        size.checked(() -> new ExpandRequest(spec.target(entry), spec.options(), size.text(), volume)));
            }
        }
        return requests;
    }
}
