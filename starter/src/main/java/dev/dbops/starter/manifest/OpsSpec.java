package dev.dbops.starter.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The spec of an OpsRequest, with the fields common to all types already parsed. */
record OpsSpec(OpsApi api, Field fields, String namespace, String cluster, Options options) {
    /** The default wait for a Cluster phase that allows the operation. Not zero, because KubeBlocks updates that phase a little after an operation ends. */
    private static final Duration AT_ONCE = Duration.ofSeconds(10);

    static OpsSpec read(OpsApi api, Field spec, String namespace, Options defaults) {
        spec.only(api.specFields());
        if (spec.get("cancel").flag()) {
            throw spec.get("cancel").error("dbops does not support cancelling by manifest; use dbops cancel ID");
        }
        spec.get("enqueueOnForce").flag(); // type-checked but unused, because dbops always queues operations
        String cluster = either(spec, "clusterName", "clusterRef").name("cluster");
        return new OpsSpec(api, spec, namespace, cluster, options(spec, defaults));
    }

    Field get(String key) {
        return fields.get(key);
    }

    Target target(List<String> components) {
        return new Target(namespace, cluster, components);
    }

    /** Returns the cluster and component that a list entry, such as one in spec.restart, refers to. */
    Target target(Field entry) {
        return target(List.of(component(entry)));
    }

    String component(Field entry) {
        Field object = entry.get("componentObjectName");
        if (object.isEmpty()) {
            return entry.get("componentName").name("component");
        } else if (!entry.get("componentName").isEmpty()) {
            throw object.error("set either componentObjectName or componentName, not both");
        } else if (!object.name("component").startsWith(cluster + "-")) {
            throw object.error(
                    "must start with '" + cluster + "-', because KubeBlocks names a Component CLUSTER-COMPONENT");
        }
        return object.text().substring(cluster.length() + 1);
    }

    /** Returns the entries of a per-component list. Refuses a repeated component, and any field other than componentName and {@code known}. */
    List<Field> entries(Field list, String... known) {
        Set<String> fieldNames = new HashSet<>(List.of(known));
        fieldNames.add("componentName");
        Set<String> seen = new HashSet<>();
        for (Field entry : list.items()) {
            if (!seen.add(component(entry.only(fieldNames)))) {
                throw entry.error("the component " + component(entry) + " is named twice");
            }
        }
        return list.items();
    }

    private static Options options(Field spec, Options defaults) {
        Field timeout = spec.get("timeoutSeconds");
        Field deadline = either(spec, "preConditionDeadlineSeconds", "ttlSecondsBeforeAbort");
        int deadlineSeconds = deadline.optionalCount().orElse(0);
        // KubeBlocks runs an OpsRequest with spec.force in any Cluster phase. dbops does not: it waits as usual for a
        // phase that allows the operation.
        Duration defaultWait = spec.get("force").flag()
                ? defaults.waitForState()
                : requireNonNullElse(defaults.waitForState(), AT_ONCE);
        Duration wait = deadlineSeconds > 0 ? Duration.ofSeconds(deadlineSeconds) : defaultWait;
        Options options = deadline.checked(() -> defaults.withWaitForState(wait));
        int seconds = timeout.optionalCount().orElse(0);
        return seconds == 0 ? options : timeout.checked(() -> options.withTimeout(Duration.ofSeconds(seconds)));
    }

    /** Reads a field that KubeBlocks renamed, under either name. */
    private static Field either(Field spec, String name, String formerName) {
        Field present = spec.get(name);
        Field former = spec.get(formerName);
        if (!present.isEmpty() && !former.isEmpty() && !present.text().equals(former.text())) {
            throw former.error("disagrees with " + name + "; give only one of them");
        }
        return present.isEmpty() && !former.isEmpty() ? former : present;
    }
}
