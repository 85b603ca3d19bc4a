package dev.dbops.starter.manifest;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Target;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The types of OpsRequest that dbops runs. */
enum OpsType {
    SWITCHOVER("Switchover", OpsPayloads::switchover, "switchover"),
    STOP("Stop", OpsPayloads::stop, "stop"),
    START("Start", OpsPayloads::start, "start"),
    RESTART("Restart", OpsPayloads::restart, "restart"),
    RECONFIGURING("Reconfiguring", ReconfigurePayload::read, "reconfigures"),
    HORIZONTAL_SCALING("HorizontalScaling", ScalingPayloads::horizontal, "horizontalScaling"),
    VERTICAL_SCALING("VerticalScaling", ScalingPayloads::vertical, "verticalScaling"),
    VOLUME_EXPANSION("VolumeExpansion", ScalingPayloads::volumes, "volumeExpansion"),
    UPGRADE("Upgrade", OpsPayloads::upgrade, "upgrade"),
    REBUILD_INSTANCE("RebuildInstance", OpsPayloads::rebuild, "rebuildFrom"),
    EXPOSE("Expose", OpsPayloads::expose, "expose");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // the function is a reference to a static method, so it is immutable
    private final Function<OpsSpec, List<OperationRequest>> reader;

    /** The field of an OpsRequest's spec that holds the details for this type, such as "horizontalScaling". */
    final String section;

    OpsType(String title, Function<OpsSpec, List<OperationRequest>> reader, String section) {
        this.title = title;
        this.reader = reader;
        this.section = section;
    }

    static OpsType of(Field type) {
        List<String> titles = Arrays.stream(values()).map(known -> known.title).toList();
        if (!titles.contains(type.text())) {
            throw type.error("dbops does not support the type " + type.text() + "; it supports " + Names.list(titles));
        }
        return values()[titles.indexOf(type.text())];
    }

    List<OperationRequest> read(OpsSpec spec) {
        return reader.apply(spec);
    }

    /** Returns a warning for each spec section that belongs to another request type. KubeBlocks ignores them, so copied manifests may have some. */
    List<String> ignoredSections(Field spec, List<OperationRequest> requests) {
        return spec.keys().stream()
                .filter(key -> OpsApi.isPayload(key)
                        && !section.equals(key.equals("reconfigure") ? "reconfigures" : key)
                        && !spec.get(key).isEmpty())
                .map(key -> "spec." + key + " is ignored, as in KubeBlocks: the type is " + title + ", so this will "
                        + requests.stream().map(OpsType::effect).distinct().collect(joining(" and ")))
                .toList();
    }

    private static String effect(OperationRequest request) {
        Target target = request.target();
        return request.type().verb() + " "
                + (target.components().isEmpty() ? "every component" : Names.list(target.components())) + " of "
                + target.cluster();
    }
}
