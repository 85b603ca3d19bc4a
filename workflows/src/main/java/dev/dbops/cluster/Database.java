package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the engine says of a component as a whole.
 *
 * @param engine its name, "profile" or "none"
 * @param container the container that runs the database
 * @param doubts reasons to disrupt nothing, such as role labels that contradict the database
 * @param limitations each with its reason
 * @param opens where its version limits the images that can open its data
 * @param unasked whether all that is known of its health is what Kubernetes says
 * @param checksData whether it can be asked if it still holds its data
 * @param checksImages whether an image can be asked for its version
 * @param needsBootstrap whether it is stopped, and dbops must bootstrap its group at the next start
 */
public record Database(
        String engine,
        Topology topology,
        String container,
        List<String> doubts,
        Map<Limitation, String> limitations,
        @Nullable Versions opens,
        boolean unasked,
        boolean checksData,
        boolean checksImages,
        boolean needsBootstrap) {
    public Optional<String> limitation(Limitation kind) {
        return Optional.ofNullable(limitations.get(kind));
    }
}
