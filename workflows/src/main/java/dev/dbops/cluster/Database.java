package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Facts about a component's database as a whole, as reported by its engine (the dbops driver for that database).
 *
 * @param engine the engine's name, "profile" for a database that the dbops.dev/profile annotation describes, or "none"
 * @param container the container that runs the database
 * @param doubts reasons not to disrupt any member, such as role labels that contradict the database
 * @param limitations what cannot be done with this database, each with the reason
 * @param opens the database versions that can open the data files, or null if no limit is known
 * @param unasked whether the database was not queried, so that health is only pod readiness
 * @param checksData whether dbops can verify that the database still has its data
 * @param checksImages whether dbops can find the database version in an image
 * @param needsBootstrap whether the database is stopped, and dbops must bootstrap its replication group at the next start
 * @param source the primary that these replicas follow, if it is in another component of the cluster
 * @param version the version that the servers themselves report, or null if the engine does not read it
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
        boolean needsBootstrap,
        @Nullable Source source,
        @Nullable String version) {

    /** A primary, and the component that it belongs to. */
    public record Source(String component, Member primary) {}

    public Optional<String> limitation(Limitation kind) {
        return Optional.ofNullable(limitations.get(kind));
    }
}
