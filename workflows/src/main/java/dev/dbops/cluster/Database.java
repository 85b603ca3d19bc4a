package dev.dbops.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the engine says of a component as a whole.
 *
 * @param engine its name, "profile" or "none"
 * @param container the container that runs the database
 * @param doubts reasons to disrupt nothing, such as role labels that contradict the database
 * @param volatileData why the data would not outlive all members being down, if it would not
 * @param upgradeCaveat what an image change alone does not do
 * @param handoverObstacle why the primary can never be moved, if it cannot
 * @param restartObstacle why no member may be down even while all others are healthy, if none may
 */
public record Database(
        String engine,
        Topology topology,
        String container,
        List<String> doubts,
        @Nullable String volatileData,
        @Nullable String upgradeCaveat,
        @Nullable String handoverObstacle,
        @Nullable String restartObstacle) {}
