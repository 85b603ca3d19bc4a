package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Quantities;
import dev.dbops.component.ComponentState.Layout;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An instance's claims: its data, perhaps its log, and one for each tablespace. They are named as in its pod. */
record Volumes(ClusterObject cluster) implements Layout {
    private static final String DATA = "pgdata";
    private static final String LOG = "pg-wal";

    static Volumes of(ClusterObject cluster) {
        return new Volumes(cluster);
    }

    @Override
    public String member(int index) {
        return index < cluster.expected().size()
                ? cluster.expected().get(index)
                : "a new instance of " + cluster.name();
    }

    @Override
    public List<String> volumes() {
        return Stream.concat(
                        cluster.spec().hasNonNull("walStorage") ? Stream.of(DATA, LOG) : Stream.of(DATA),
                        cluster.spec().path("tablespaces").valueStream().map(Volumes::ofTablespace))
                .toList();
    }

    @Override
    public String claim(String volume, String member) {
        return switch (volume) {
            case DATA -> member;
            case LOG -> member + "-wal";
            default -> member + "-" + volume;
        };
    }

    /** The size that the operator gives new PVCs. */
    void grow(String volume, String size, Patch patch) {
        if (volume.equals(DATA) || volume.equals(LOG)) {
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
                    cluster.title() + " sets resizeInUseVolumes to false, so its operator would grow no claim");
        }
        return Quantities.compare(storage.path("size").asText("0"), size) < 0;
    }

    private static String ofTablespace(JsonNode tablespace) {
        return "tbs-"
                + tablespace
                        .path("name")
                        .asText()
                        .replaceFirst("^_", "1")
                        .replaceAll("[_$]", "-")
                        .toLowerCase(Locale.ROOT);
    }
}
