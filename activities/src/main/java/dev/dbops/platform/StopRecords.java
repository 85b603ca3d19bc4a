package dev.dbops.platform;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.StopRecord;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/** Stores what dbops knew when it stopped a component (primary, PVCs, data positions) in a stop.dbops.dev/ annotation, for the next start. */
public final class StopRecords {
    private static final String PREFIX = "stop.dbops.dev/";

    private StopRecords() {}

    public static void write(Patch patch, String component, StopRecord record) {
        patch.annotate(key(component), Payloads.json().valueToTree(record).toString());
    }

    public static void remove(HasMetadata resource, Patch patch, String component) {
        Pods.annotation(resource, key(component)).ifPresent(record -> patch.annotate(key(component), null));
    }

    /** Removes an outdated stop.dbops.dev/ annotation from an in-memory copy of the object. Nothing is written to Kubernetes. */
    public static void disregard(HasMetadata copy, String component) {
        copy.getMetadata().getAnnotations().remove(key(component));
    }

    /** Returns the replication positions (such as LSNs) saved when the component was stopped. They are kept until a start has verified them. */
    public static List<DataPosition> positions(ComponentState state) {
        return read(state.resource(), state.component())
                .map(StopRecord::positions)
                .orElse(List.of());
    }

    /** Reads the component's stop.dbops.dev/ annotation. Returns empty if there is none, as after a stop by dbops 0.1.0 or another tool. */
    static Optional<StopRecord> read(HasMetadata resource, String component) {
        return Pods.annotation(resource, key(component)).map(text -> {
            try {
                return Payloads.json().readValue(text, StopRecord.class);
            } catch (JsonProcessingException unreadable) {
                throw new Refusal("the annotation " + key(component) + " on " + Pods.name(resource)
                        + " cannot be read; remove that annotation, then try again");
            }
        });
    }

    private static String key(String component) {
        return PREFIX + Digests.dnsLabel(component);
    }
}
