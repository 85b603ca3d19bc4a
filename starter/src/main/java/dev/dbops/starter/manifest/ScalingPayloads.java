package dev.dbops.starter.manifest;

import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Resources;
import dev.dbops.expand.ExpandRequest;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Target;
import dev.dbops.scale.ScaleRequest;
import dev.dbops.template.ResizeRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Converts KubeBlocks HorizontalScaling, VerticalScaling and VolumeExpansion OpsRequests to one operation for each component or volume. */
final class ScalingPayloads {
    private static final String TEMPLATES = "instance templates";

    private ScalingPayloads() {}

    static List<OperationRequest> horizontal(OpsSpec spec) {
        Field list = spec.get("horizontalScaling").required();
        List<Field> entries = spec.api() == OpsApi.APPS
                ? spec.entries(list, "scaleOut", "scaleIn", "shards", "replicas")
                : spec.entries(list, "scaleOut", "scaleIn", "shards");
        return entries.stream().flatMap(entry -> scale(spec, entry).stream()).toList();
    }

    private static List<OperationRequest> scale(OpsSpec spec, Field entry) {
        entry.get("shards").unsupported("shards");
        Field out = entry.get("scaleOut")
                .only("replicaChanges", "instances", "newInstances", "offlineInstancesToOnline", "fromBackup");
        out.get("instances").unsupported(TEMPLATES);
        out.get("newInstances").unsupported(TEMPLATES);
        out.get("fromBackup").unsupported("scaling out from a backup");
        Field in = entry.get("scaleIn").only("replicaChanges", "instances", "onlineInstancesToOffline");
        in.get("instances").unsupported(TEMPLATES);
        Field replicas = entry.get("replicas");
        Field added = out.get("replicaChanges");
        Field removed = in.get("replicaChanges");
        List<String> online = pods(out.get("offlineInstancesToOnline"), added);
        List<String> offline = pods(in.get("onlineInstancesToOffline"), removed);
        boolean named = !online.isEmpty() || !offline.isEmpty();
        if (replicas.isPresent() == (added.isPresent() || removed.isPresent() || named)) {
            throw entry.error("give " + (spec.api() == OpsApi.APPS ? "either replicas, or " : "")
                    + "replicaChanges under scaleOut or scaleIn");
        } else if (!Collections.disjoint(online, offline)) {
            throw entry.error(
                    "an instance cannot go both online and offline; list it under only one of scaleOut and scaleIn");
        }
        Target target = spec.target(entry);
        if (replicas.isPresent()) {
            return List.of(replicas.checked(() -> ScaleRequest.of(target, spec.options(), replicas.count(), null)));
        }
        int by = unnamed(added, online) - unnamed(removed, offline);
        // Add members before removing any, so that the data never has fewer copies than it will at the end.
        List<OperationRequest> requests = new ArrayList<>();
        if (!online.isEmpty()) {
            requests.add(new ScaleRequest(target, spec.options(), null, null, List.of(), online));
        }
        int afterAdding = requests.size();
        if (!offline.isEmpty()) {
            requests.add(new ScaleRequest(target, spec.options(), null, null, offline, List.of()));
        }
        if (by != 0 || !named) {
            requests.add(by > 0 ? afterAdding : requests.size(), ScaleRequest.of(target, spec.options(), null, by));
        }
        return requests;
    }

    private static List<String> pods(Field list, Field replicaChanges) {
        List<String> pods =
                list.items().stream().map(pod -> pod.name("pod")).distinct().toList();
        if (unnamed(replicaChanges, pods) < 0) {
            throw list.error(
                    "names more instances than replicaChanges; replicaChanges is the total, including the instances listed here");
        }
        return pods;
    }

    private static int unnamed(Field replicaChanges, List<String> named) {
        return replicaChanges.optionalCount().orElse(named.size()) - named.size();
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
        if (Quantities.parse(text).signum() > 0 && resource.equals("memory")) {
            Quantities.requireBytes(resource, text);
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
