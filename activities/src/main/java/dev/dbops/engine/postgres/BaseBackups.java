package dev.dbops.engine.postgres;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.spi.Rebuilder.CopyProgress;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** How far the copy of a new standby has come, which the primary says from PostgreSQL 13 on. */
public final class BaseBackups {
    /** The newest, as one for a backup may be running too. */
    private static final String QUERY = """
            sql postgres -c "select backup_streamed || ' ' || coalesce(backup_total, 0)
              from pg_stat_progress_basebackup join pg_stat_activity using (pid) order by backend_start desc limit 1"
            """;

    private static final Pattern ANSWER = Pattern.compile("(\\d{1,16}) (\\d{1,16})");

    private BaseBackups() {}

    public static Optional<CopyProgress> progress(ComponentState state, Pod primary, String container) {
        return ANSWER.matcher(Scripts.run(
                                state,
                                primary,
                                container,
                                "progress",
                                PostgresServer.FIND + QUERY,
                                Duration.ofSeconds(15))
                        .output())
                .results()
                .findFirst()
                .map(found -> CopyProgress.ofBytes(Long.parseLong(found.group(1)), Long.parseLong(found.group(2))));
    }
}
