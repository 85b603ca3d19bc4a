package dev.dbops.clients;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plan's word that a component's clients will be held. If they cannot be after all, its primary stays where it is.
 *
 * @param pods the pooler's pods of which it said so without reserve
 * @param excused the kinds of obstacle that it warned of
 */
public record PromisedHold(String component, List<String> pods, List<String> excused) {
    /** Null where the plan promised none. */
    public static @Nullable PromisedHold of(String component) {
        return PoolerForecast.promises().stream()
                .filter(promise -> promise.component.equals(component))
                .findFirst()
                .orElse(null);
    }
}
