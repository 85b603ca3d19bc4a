package dev.dbops.starter.manifest;

import dev.dbops.expose.ExposeRequest;
import dev.dbops.expose.Exposure;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Target;
import dev.dbops.rebuild.RebuildRequest;
import dev.dbops.restart.RestartRequest;
import dev.dbops.stop.StartRequest;
import dev.dbops.stop.StopRequest;
import dev.dbops.switchover.SwitchoverRequest;
import dev.dbops.template.UpgradeRequest;
import java.util.ArrayList;
import java.util.List;

/** Converts KubeBlocks OpsRequests of type Switchover, Stop, Start, Restart, RebuildInstance, Upgrade and Expose to dbops requests. */
final class OpsPayloads {
    private OpsPayloads() {}

    /** Reads a Switchover. Before KubeBlocks 1.0, {@code instanceName} is the new primary or "*"; from 1.0, it is the current primary. */
    static List<OperationRequest> switchover(OpsSpec spec) {
        Field list = spec.get("switchover").required();
        List<Field> entries = spec.api() == OpsApi.APPS
                ? spec.entries(list, "componentObjectName", "instanceName")
                : spec.entries(list, "componentObjectName", "instanceName", "candidateName");
        List<String> candidates = new ArrayList<>();
        List<String> from = new ArrayList<>();
        for (Field entry : entries) {
            Field instance = entry.get("instanceName");
            Field candidate = entry.get("candidateName");
            if (spec.api() == OpsApi.OPERATIONS) {
                if (instance.text().equals("*")) {
                    throw instance.error(
                            "in this API it names the current primary, so it cannot be '*'; give the primary's pod name");
                }
                from.add(instance.name("pod"));
            } else if (!instance.text().equals("*")) {
                candidates.add(instance.name("pod"));
            }
            if (!candidate.isEmpty()) {
                candidates.add(candidate.name("pod"));
            }
        }
        return List.of(new SwitchoverRequest(all(spec, entries), spec.options(), candidates, null, from));
    }

    static List<OperationRequest> stop(OpsSpec spec) {
        return List.of(new StopRequest(all(spec, spec.entries(spec.get("stop"))), spec.options()));
    }

    static List<OperationRequest> start(OpsSpec spec) {
        return List.of(new StartRequest(all(spec, spec.entries(spec.get("start"))), spec.options(), null));
    }

    static List<OperationRequest> restart(OpsSpec spec) {
        return List.of(
                RestartRequest.of(all(spec, spec.entries(spec.get("restart").required())), spec.options()));
    }

    /** Returns one rebuild request for each instance in spec.rebuildFrom, in order. */
    static List<OperationRequest> rebuild(OpsSpec spec) {
        List<OperationRequest> requests = new ArrayList<>();
        Field list = spec.get("rebuildFrom").required();
        for (Field entry :
                spec.entries(list, "instances", "inPlace", "backupName", "sourceBackupTargetName", "restoreEnv")) {
            for (String key : List.of("backupName", "sourceBackupTargetName", "restoreEnv")) {
                entry.get(key)
                        .unsupported("rebuilding from a backup; remove this field to copy the data from the primary");
            }
            if (entry.get("inPlace").isPresent() && !entry.get("inPlace").flag()) {
                throw entry.get("inPlace")
                        .error("dbops does not support rebuilding under a new name; set this to true");
            } else if (entry.get("instances").required().items().isEmpty()) {
                throw entry.get("instances").error("must list at least one pod to rebuild");
            }
            for (Field instance : entry.get("instances").items()) {
                instance.only("name", "targetNodeName").get("targetNodeName").unsupported("choosing a member's node");
                requests.add(new RebuildRequest(
                        spec.target(entry), spec.options(), instance.get("name").name("pod")));
            }
        }
        return requests;
    }

    static List<OperationRequest> upgrade(OpsSpec spec) {
        Field upgrade = spec.get("upgrade").required();
        upgrade.only(spec.api() == OpsApi.APPS ? List.of("components", "clusterVersionRef") : List.of("components"));
        Field clusterVersion = upgrade.get("clusterVersionRef");
        if (!clusterVersion.isEmpty()) {
            if (!upgrade.get("components").isEmpty()) {
                throw clusterVersion.error("set either clusterVersionRef or components, not both");
            }
            return List.of(upgradeTo(clusterVersion, spec.target(List.of()), spec));
        }
        List<OperationRequest> requests = new ArrayList<>();
        for (Field entry :
                spec.entries(upgrade.get("components").required(), "serviceVersion", "componentDefinitionName")) {
            entry.get("componentDefinitionName").unsupported("changing a component's definition");
            requests.add(upgradeTo(entry.get("serviceVersion"), spec.target(entry), spec));
        }
        return requests;
    }

    private static OperationRequest upgradeTo(Field version, Target target, OpsSpec spec) {
        return version.checked(() -> new UpgradeRequest(target, spec.options(), null, null, version.text()));
    }

    private static Target all(OpsSpec spec, List<Field> entries) {
        return spec.target(entries.stream().map(spec::component).toList());
    }

    /** Returns one request for each component in spec.expose. */
    static List<OperationRequest> expose(OpsSpec spec) {
        Field list = spec.get("expose").required();
        for (Field entry : list.items()) {
            if (entry.get("componentName").isEmpty()) {
                throw entry.error("dbops does not support a Service that belongs to no component; give componentName");
            }
        }
        return spec.entries(list, "switch", "services").stream()
                .map(entry -> exposeRequest(spec, entry))
                .toList();
    }

    /** Reads one entry of spec.expose. KubeBlocks 0.7 has no "switch" field: the listed Services replace all of the component's Services. */
    private static OperationRequest exposeRequest(OpsSpec spec, Field entry) {
        Field mode = entry.get("switch");
        boolean whole = spec.api() == OpsApi.APPS && mode.isEmpty();
        if (!whole && !List.of("Enable", "Disable").contains(mode.text())) {
            throw mode.error("must be Enable or Disable, not " + mode.text());
        } else if (!entry.get("services").isPresent()) {
            throw entry.get("services").error("is required");
        }
        List<Exposure> services =
                entry.get("services").items().stream().map(OpsPayloads::service).toList();
        boolean disable = !whole && mode.text().equals("Disable");
        List<Exposure> added = disable ? List.of() : services;
        List<String> removed = disable ? services.stream().map(Exposure::name).toList() : List.of();
        return entry.checked(() -> new ExposeRequest(spec.target(entry), spec.options(), added, removed, whole));
    }

    private static Exposure service(Field service) {
        service.only(
                "name",
                "serviceType",
                "roleSelector",
                "ports",
                "annotations",
                "podSelector",
                "ipFamilies",
                "ipFamilyPolicy");
        return service.checked(() -> new Exposure(
                service.get("name").text(),
                service.get("serviceType").textOrNull(),
                service.get("roleSelector").textOrNull(),
                service.get("ports").items().stream().map(OpsPayloads::port).toList(),
                service.get("annotations").textMap(),
                service.get("podSelector").textMap(),
                service.get("ipFamilies").items().stream().map(Field::text).toList(),
                service.get("ipFamilyPolicy").textOrNull()));
    }

    private static Exposure.Port port(Field port) {
        port.only("name", "port", "targetPort", "nodePort", "protocol", "appProtocol");
        return port.checked(() -> new Exposure.Port(
                port.get("name").textOrNull(),
                port.get("port").count(),
                port.get("targetPort").textOrNull(),
                port.get("nodePort").optionalCount().orElse(null),
                port.get("protocol").textOrNull(),
                port.get("appProtocol").textOrNull()));
    }
}
