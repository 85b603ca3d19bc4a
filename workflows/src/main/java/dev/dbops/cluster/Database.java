package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the engine reports about a component as a whole.
 *
 * @param engine its name, "profile" or "none"
 * @param container the container that runs the database
 * @param doubts reasons not to disrupt any member, such as role labels that contradict the database
 * @param limitations each with its reason
 * @param opens the versions that can open its data files, if that is limited
 * @param unasked whether the database was not queried, so that health is only pod readiness
 * @param checksData whether dbops can verify that it still has its data
 * @param checksImages whether dbops can find the database version in an image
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
