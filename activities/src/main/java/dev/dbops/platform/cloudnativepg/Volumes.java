package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Quantities;
import dev.dbops.component.ComponentState.Layout;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An instance's PVCs: data, optionally WAL, and one for each tablespace. The names are the pod's volume names. */
record Volumes(ClusterObject cluster) implements Layout {
    private static final String DATA = "pgdata";
    private static final String WAL = "pg-wal";

    @Override
    public String member(int index) {
        return index < cluster.expected().size()
                ? cluster.expected().get(index)
                : "a new instance of " + cluster.name();
    }

    @Override
    public List<String> volumes() {
        return Stream.concat(
                        cluster.spec().hasNonNull("walStorage") ? Stream.of(DATA, WAL) : Stream.of(DATA),
                        cluster.spec().path("tablespaces").valueStream().map(Volumes::ofTablespace))
                .toList();
    }

    @Override
    public String claim(String volume, String member) {
        return switch (volume) {
            case DATA -> member;
            case WAL -> member + "-wal";
            default -> member + "-" + volume;
        };
    }

    /** Raises the size in the Cluster's spec, which the operator uses for new PVCs. */
    void grow(String volume, String size, Patch patch) {
        if (volume.equals(DATA) || volume.equals(WAL)) {
            String field = volume.equals(DATA) ? "storage" : "walStorage";
            if (isSmaller(cluster.spec().path(field), size)) {
                patch.at("/spec/" + field).put("size", size);
            }
            return;
        }
        JsonNode tablespaces = cluster.spec().path("tablespaces").deepCopy();
        for (JsonNode tablespace : tablespaces) {
            if (ofTablespace(tablespace).equals(volume) && isSmaller(tablespace.path("storage"), size)) {
                tablespace.withObjectProperty("storage").put("size", size);
                patch.at("/spec").set("tablespaces", tablespaces);
            }
        }
    }

    private boolean isSmaller(JsonNode storage, String size) {
        if (!storage.path("resizeInUseVolumes").asBoolean(true)) {
            throw new PermanentFailure(
                    cluster.title() + " sets resizeInUseVolumes to false, so its operator would not expand the PVCs");
        }
        return Quantities.compare(storage.path("size").asText("0"), size) < 0;
    }

    private static String ofTablespace(JsonNode tablespace) {
        String name = tablespace.path("name").asText();
        return "tbs-" + name.replaceFirst("^_", "1").replaceAll("[_$]", "-").toLowerCase(Locale.ROOT);
    }
}
