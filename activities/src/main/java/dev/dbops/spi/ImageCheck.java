package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Optional;

/** Finds an image's server version before any member runs it, in a Job with no volumes and no environment. */
@FunctionalInterface
public interface ImageCheck {
    List<String> versionCommand();

    /** The release series in the command's output. By default, the first number of the form 8.0. */
    default Optional<Versions.Series> series(String printed, Versions opens) {
        return Versions.Series.in(printed);
    }

    /** Any other harm to the data that the command's output reveals. */
    default Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        return Optional.empty();
    }
}
