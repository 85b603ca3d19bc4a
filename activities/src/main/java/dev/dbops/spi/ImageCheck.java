package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import java.util.List;
import java.util.Optional;

/** How to ask an image for its server's version before any member gets it. The command runs in a Job with no volume and no variables. */
@FunctionalInterface
public interface ImageCheck {
    /** The first number of the form 8.0 that it prints is the release series. */
    List<String> versionCommand();

    /** What else, in all that the command printed, would harm the data. */
    default Optional<Hazard> hazard(Site site, Component seen, String printed) {
        return Optional.empty();
    }
}
