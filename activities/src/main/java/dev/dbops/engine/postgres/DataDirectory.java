package dev.dbops.engine.postgres;

import dev.dbops.component.DebugContainer;
import dev.dbops.engine.Scripts;
import java.util.List;

/** Empties a standby's data, WAL and tablespace directories from an ephemeral container. */
public final class DataDirectory {
    private static final String EMPTY = Scripts.read(DataDirectory.class, "empty.sh");

    private DataDirectory() {}

    /** Starts emptying the directories. Nothing is removed if they hold files that are neither PostgreSQL's nor also on the primary. */
    public static void empty(DebugContainer debugContainer, List<String> directories, PostgresServer primary) {
        String copied = String.join("\n", primary.foreignFiles());
        debugContainer.start(
                PostgresServer.FOREIGN + "copied=" + Scripts.quote(copied) + "\n" + EMPTY,
                directories.stream().map(debugContainer::path).toList());
    }
}
