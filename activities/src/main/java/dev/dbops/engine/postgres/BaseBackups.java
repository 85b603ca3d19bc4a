package dev.dbops.engine.postgres;

import dev.dbops.engine.Scripts;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Site;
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

    public static Optional<String> progress(Site site, Pod primary, String container) {
        return ANSWER.matcher(Scripts.run(
                                site,
                                primary,
                                container,
                                "progress",
                                PostgresServer.FIND + QUERY,
                                Duration.ofSeconds(15))
                        .output())
                .results()
                .findFirst()
                .map(found -> Rebuilder.copied(Long.parseLong(found.group(1)), Long.parseLong(found.group(2))));
    }
}
