package dev.dbops.engine.mongodb;

import dev.dbops.cluster.HazardCode;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The mongod options that locate its data and its replica set, from its flags and its configuration file together.
 *
 * @param file the configuration file
 * @param keyFile null if members authenticate to each other with X.509, or not at all
 */
record StartupOptions(
        String directory,
        @Nullable String file,
        @Nullable String keyFile,
        @Nullable String setName,
        String engine,
        int port,
        boolean directoryPerDb,
        boolean directoryForIndexes) {

    private static final Set<String> IN_MEMORY = Set.of("inMemory", "ephemeralForTest", "devnull");

    /** A harmful change of mongod's options. {@code outcome} is printed after the pod's name, as in "would start on port 1234". */
    record Difference(HazardCode harm, String outcome) {}

    boolean saves() {
        return !IN_MEMORY.contains(engine);
    }

    String journal() {
        return directory + "/journal";
    }

    StartupOptions in(String otherDirectory) {
        return new StartupOptions(
                otherDirectory, file, keyFile, setName, engine, port, directoryPerDb, directoryForIndexes);
    }

    /** Returns the worst consequence of restarting mongod with the {@code next} options instead of these, or empty if there is none. */
    Optional<Difference> against(StartupOptions next) {
        if (!directory.equals(next.directory)) {
            return losesData("would start with a different storage.dbPath, and so without its data in " + directory);
        } else if (!engine.equals(next.engine)) {
            return losesData("would start with a different storage.engine, which cannot open its data");
        } else if (setName != null && next.setName == null) {
            return losesData("would start with no replication.replSetName, and take writes that no other member gets");
        } else if (!Objects.equals(setName, next.setName)) {
            return blocksWrites("would start with a different replication.replSetName, and not rejoin its replica set");
        } else if (directoryPerDb != next.directoryPerDb || directoryForIndexes != next.directoryForIndexes) {
            return blocksWrites(
                    "would not start, because directoryPerDB or directoryForIndexes no longer matches its files");
        } else if (setName != null && port != next.port) {
            return blocksWrites(
                    "would start on port " + next.port + ", which is not the port in the replica set's configuration");
        }
        return Optional.empty();
    }

    private static Optional<Difference> losesData(String outcome) {
        return Optional.of(new Difference(HazardCode.DATA_LOSS, outcome));
    }

    private static Optional<Difference> blocksWrites(String outcome) {
        return Optional.of(new Difference(HazardCode.BLOCKS_WRITES, outcome));
    }
}
