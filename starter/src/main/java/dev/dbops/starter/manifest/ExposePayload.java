package dev.dbops.starter.manifest;

import dev.dbops.expose.ExposeRequest;
import dev.dbops.expose.Exposure;
import dev.dbops.operation.OperationRequest;
import java.util.List;

/** Reads Expose: one operation for each component. */
final class ExposePayload {
    private ExposePayload() {}

    static List<OperationRequest> read(OpsSpec spec) {
        Field list = spec.get("expose").required();
        for (Field entry : list.items()) {
            if (entry.get("componentName").isEmpty()) {
                throw entry.error("dbops does not support a Service that belongs to no component; give componentName");
            }
        }
        return spec.entries(list, "switch", "services").stream()
                .map(entry -> request(spec, entry))
                .toList();
    }

    /** KubeBlocks 0.7 has no switch: its list replaces the component's. */
    private static OperationRequest request(OpsSpec spec, Field entry) {
        Field mode = entry.get("switch");
        boolean whole = spec.api() == OpsApi.APPS && mode.isEmpty();
        if (!whole && !List.of("Enable", "Disable").contains(mode.text())) {
            throw mode.error("must be Enable or Disable, not " + mode.text());
        } else if (!entry.get("services").isPresent()) {
            throw entry.get("services").error("is required");
        }
        List<Exposure> services = entry.get("services").items().stream()
                .map(ExposePayload::service)
                .toList();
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
                service.get("ports").items().stream().map(ExposePayload::port).toList(),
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
