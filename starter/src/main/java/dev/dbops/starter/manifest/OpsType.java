package dev.dbops.starter.manifest;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationRequest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The types of OpsRequest that dbops runs. */
enum OpsType {
    SWITCHOVER("Switchover", OpsPayloads::switchover, "switchover"),
    STOP("Stop", OpsPayloads::stop, "stop"),
    START("Start", OpsPayloads::start, "start"),
    RESTART("Restart", OpsPayloads::restart, "restart"),
    RECONFIGURING("Reconfiguring", ReconfigurePayload::read, "reconfigure", "reconfigures"),
    HORIZONTAL_SCALING("HorizontalScaling", ScalingPayloads::horizontal, "horizontalScaling"),
    VERTICAL_SCALING("VerticalScaling", ScalingPayloads::vertical, "verticalScaling"),
    VOLUME_EXPANSION("VolumeExpansion", ScalingPayloads::volumes, "volumeExpansion"),
    UPGRADE("Upgrade", OpsPayloads::upgrade, "upgrade");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
    private final Function<OpsSpec, List<OperationRequest>> reader;

    @SuppressWarnings("ImmutableEnumChecker") // made by List.of
    private final List<String> payloads;

    OpsType(String title, Function<OpsSpec, List<OperationRequest>> reader, String... payloads) {
        this.title = title;
        this.reader = reader;
        this.payloads = List.of(payloads);
    }

    static OpsType of(Field type) {
        return Arrays.stream(values())
                .filter(known -> known.title.equals(type.text()))
                .findFirst()
                .orElseThrow(() -> type.error("dbops does not support the type " + type.text() + "; it runs "
                        + Names.list(Arrays.stream(values())
                                .map(known -> known.title)
                                .toList())));
    }

    List<OperationRequest> read(OpsSpec spec) {
        for (String key : spec.fields().keys()) {
            if (OpsApi.isPayload(key)
                    && !payloads.contains(key)
                    && !spec.get(key).isEmpty()) {
                throw spec.get(key).error("does not belong in a request of type " + title);
            }
        }
        return reader.apply(spec);
    }
}
