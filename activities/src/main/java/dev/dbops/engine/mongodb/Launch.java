package dev.dbops.engine.mongodb;

import dev.dbops.cluster.HazardCode;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options of mongod that say where its data is and whose member it is, from its flags and its file together.
 *
 * @param file the configuration file
 * @param keyFile null where the members know each other in another way, or not at all
 */
record Launch(
        String directory,
        @Nullable String file,
        @Nullable String keyFile,
        @Nullable String setName,
        String engine,
        int port,
        boolean directoryPerDb,
        boolean directoryForIndexes) {

    private static final Set<String> IN_MEMORY = Set.of("inMemory", "ephemeralForTest", "devnull");

    /** @param outcome ends a sentence that begins with the member's name */
    record Difference(HazardCode harm, String outcome) {}

    boolean saves() {
        return !IN_MEMORY.contains(engine);
    }

    String journal() {
        return directory + "/journal";
    }

    Launch in(String otherDirectory) {
        return new Launch(otherDirectory, file, keyFile, setName, engine, port, directoryPerDb, directoryForIndexes);
    }

    /** The worst that would come of starting the same member in this other way. */
    Optional<Difference> against(Launch next) {
        if (!directory.equals(next.directory)) {
            return harm(
                    HazardCode.DATA_LOSS,
                    "would start with another storage.dbPath, and so without its data in " + directory);
        } else if (!engine.equals(next.engine)) {
            return harm(HazardCode.DATA_LOSS, "would start with another storage.engine, which cannot open its data");
        } else if (setName != null && next.setName == null) {
            return harm(
                    HazardCode.DATA_LOSS,
                    "would start with no replication.replSetName, and take writes that no other member gets");
        } else if (!Objects.equals(setName, next.setName)) {
            return harm(
                    HazardCode.BLOCKS_WRITES,
                    "would start with another replication.replSetName, and be a member of no replica set");
        } else if (directoryPerDb != next.directoryPerDb || directoryForIndexes != next.directoryForIndexes) {
            return harm(
                    HazardCode.BLOCKS_WRITES,
                    "would not start, because directoryPerDB or directoryForIndexes no longer matches its files");
        } else if (setName != null && port != next.port) {
            return harm(
                    HazardCode.BLOCKS_WRITES,
                    "would start on port " + next.port + ", where its replica set does not look for it");
        }
        return Optional.empty();
    }

    private static Optional<Difference> harm(HazardCode code, String outcome) {
        return Optional.of(new Difference(code, outcome));
    }
}
