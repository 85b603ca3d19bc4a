package dev.dbops.engine;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the database said, by pod name.
 *
 * @param doubts reasons to disrupt nothing
 * @param volatileData why the data would not outlive all members being down, if it would not
 * @param restartObstacle why no member may be down even while all others are healthy, if none may
 */
public record Reading(
        Map<String, Report> members,
        List<String> doubts,
        @Nullable String volatileData,
        @Nullable String restartObstacle) {

    public Reading(Map<String, Report> members, List<String> doubts, @Nullable String volatileData) {
        this(members, doubts, volatileData, null);
    }
}
