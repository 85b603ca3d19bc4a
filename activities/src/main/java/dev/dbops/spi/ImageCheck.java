package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Optional;

/** Finds the database version in a new image before any member runs it, by running a Job with no volumes and no environment. */
@FunctionalInterface
public interface ImageCheck {
    List<String> versionCommand();

    /** Parses the major.minor version from the version command's output. By default, takes the first number that looks like 8.0. */
    default Optional<Versions.Series> series(String printed, Versions opens) {
        return Versions.Series.in(printed);
    }

    /** Returns any other risk to the data that the version command's output shows, such as a move from MySQL to MariaDB. */
    default Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        return Optional.empty();
    }
}
