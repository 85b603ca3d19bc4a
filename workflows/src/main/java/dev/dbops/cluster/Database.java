package dev.dbops.cluster;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the engine says of a component as a whole. The reason for each {@link Obstacle} is in the field that 0.1.0 reads.
 *
 * @param engine its name, "profile" or "none"
 * @param container the container that runs the database
 * @param doubts reasons to disrupt nothing, such as role labels that contradict the database
 * @param opens where its version limits the images that can open its data
 * @param unasked whether all that is known of its health is what Kubernetes says
 * @param checksData whether it can be asked if it still holds its data
 * @param checksImages whether an image can be asked for its version
 */
public record Database(
        String engine,
        Topology topology,
        String container,
        List<String> doubts,
        @Nullable String volatileData,

        @Nullable String handoverObstacle,
        @Nullable String restartObstacle,
        @Nullable Versions opens,
        boolean unasked,
        boolean checksData,
        boolean checksImages) {
    public Optional<String> obstacle(Obstacle code) {
        return Optional.ofNullable(
                switch (code) {
                    case VOLATILE_DATA -> volatileData;

                    case NO_HANDOVER -> handoverObstacle;
                    case NO_SPARE_MEMBER -> restartObstacle;
                });
    }
}
