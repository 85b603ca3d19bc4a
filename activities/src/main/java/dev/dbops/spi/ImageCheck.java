package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Optional;

/** How to ask an image for its server's version before any member gets it. The command runs in a Job with no volume and no variables. */
@FunctionalInterface
public interface ImageCheck {
    List<String> versionCommand();

    /** The release series in what the command printed: as a rule, the first number of the form 8.0. */
    default Optional<Versions.Series> series(String printed, Versions opens) {
        return Versions.Series.in(printed);
    }

    /** What else, in all that the command printed, would harm the data. */
    default Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        return Optional.empty();
    }
}
