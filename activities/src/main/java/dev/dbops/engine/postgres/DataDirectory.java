package dev.dbops.engine.postgres;

import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.engine.Scripts;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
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

    /** Returns whether the directory has files, but no database. */
    public static boolean holdsOnlyLeftovers(ComponentState state, Pod pod, String container, String directory) {
        String script = "cd " + Scripts.quote(directory)
                + " && [ ! -e global/pg_control ] && ls -A | grep -qvxF lost+found && echo leftovers";
        return Scripts.run(state, pod, container, "leftovers", script, Duration.ofSeconds(30))
                .output()
                .contains("leftovers");
    }
}
