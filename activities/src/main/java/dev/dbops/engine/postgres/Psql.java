package dev.dbops.engine.postgres;

import static dev.dbops.engine.postgres.PostgresServer.FIND;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Redactor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Queries a PostgreSQL server's settings by running psql in its pod. Values may be secret, so they never appear in SQL or a command line. */
public record Psql(PodExec member) {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String QUERY = FIND + """
            sql postgres -c "$1" -c "$2" || exit
            shift 2
            """;

    /** Shell code that reads lines of the form "PARAMETER LIBRARY", and prints each parameter whose library is not installed. */
    private static final String LIBRARIES = FIND + """
            folder=$(sql postgres -c "select setting from pg_config where name = 'PKGLIBDIR' and current_setting('dynamic_library_path') = '\\$libdir'") || exit
            [ -d "$folder" ] || exit 0
            while read -r name library; do
              case $library in /*) ;; *) library=$folder/$library ;; esac
              [ -f "$library" ] || [ -f "$library.so" ] || echo "$name"
            done <"$drafts/dbops/libraries"
            """;

    private static final String OFFERS_TLS = FIND + """
            psql -Xw "host=127.0.0.1 port=$(sed -n 4p "$data/postmaster.pid") sslmode=require connect_timeout=5" -c '' 2>&1 || true
            """;

    /** Reloads PostgreSQL's configuration, then sleeps so that the SIGHUP can reach our session. If it arrives later, the next poll sees the change. */
    private static final String RELOAD = "do 'begin perform pg_reload_conf(), pg_sleep(0.02); end'";

    private static final String DESCRIBE = """
            with asked(name) as (select unnest('{%s}'::text[])), files as (select * from pg_file_settings)
            select json_build_object(
              'names', (select json_agg(name) from pg_settings),
              'mainFile', current_setting('config_file'),
              'broken', (select min(concat(error, ' in ', f.sourcefile, ' line ', f.sourceline))
                         from files f left join pg_settings s on lower(s.name) = lower(f.name)
                         where error is not null and s.context is distinct from 'postmaster'
                           and coalesce(lower(f.name), '') not in (select name from asked)),
              'parameters', (select json_object_agg(a.name, json_build_object(
                'type', coalesce(s.vartype, 'string'), 'unit', coalesce(s.unit, ''), 'context', coalesce(s.context, ''),
                'min', s.min_val, 'max', s.max_val, 'choices', s.enumvals,
                'value', coalesce(s.reset_val, current_setting(a.name, true), ''),
                'source', coalesce(s.source, ''), 'sourceFile', s.sourcefile,
                'line', (select json_build_object('file', sourcefile, 'value', setting, 'error', error)
                         from files f where lower(f.name) = a.name order by seqno desc limit 1)))
                from asked a left join pg_settings s on lower(s.name) = a.name))
            """;

    /** A PostgreSQL server's settings. {@code broken} is an existing error, outside the parameters being changed, that would prevent a restart. */
    public record Server(
            List<String> names, String mainFile, @Nullable String broken, Map<String, Parameter> parameters) {
        public Parameter get(String key) {
            return Objects.requireNonNull(parameters.get(key));
        }
    }

    /**
     * A PostgreSQL parameter, as pg_settings and pg_file_settings describe it.
     *
     * @param context empty for a name that the server does not know
     * @param line the last line that sets it in the configuration files, whether or not they have been loaded
     */
    public record Parameter(
            String type,
            String unit,
            String context,
            @Nullable String min,
            @Nullable String max,
            @Nullable List<String> choices,
            String value,
            String source,
            @Nullable String sourceFile,
            @Nullable Line line) {
        boolean means(String one, String other) {
            return PostgresValues.same(type, unit, one, other);
        }
    }

    public record Line(String file, String value, @Nullable String error) {}

    /** The server's current settings, and PostgreSQL's error message if it rejects one of the new values. */
    record Validation(Server server, Optional<String> error) {}

    /** Reads the parameters that are being changed, all in one pod exec, since execs take most of the time of a reload. */
    Server describe(List<SettingDiff> edits) {
        return server(member.script(QUERY, List.of("", description(edits))));
    }

    Server reloadAndDescribe(List<SettingDiff> edits) {
        return server(member.script(QUERY, List.of(RELOAD, description(edits))));
    }

    Validation describeAndValidate(List<SettingDiff> edits) {
        List<String> arguments = List.of("", description(edits), "port");
        String output = member.withFiles(
                Map.of(PostgresParser.EDITS, PostgresParser.file(edits)), QUERY + PostgresParser.TRY, arguments);
        Optional<String> error = output.lines()
                .filter(line -> !line.startsWith("{") && line.matches(".*(LOG|FATAL): .*"))
                .filter(line -> edits.stream()
                        .anyMatch(edit -> line.toLowerCase(Locale.ROOT).contains("parameter \"" + edit.key() + '"')))
                .findFirst()
                .map(Redactor::line);
        return new Validation(server(output), error);
    }

    /** Returns the first changed parameter that names a library which is not installed in the pod, or empty if none. Loads no library. */
    Optional<String> missingLibrary(List<SettingDiff> edits) {
        StringBuilder lines = new StringBuilder();
        for (SettingDiff edit : edits) {
            for (String entry : edit.wanted().orElse("").split(",", -1)) {
                String library = entry.strip().replace("\"", "").replaceFirst("^\\$libdir/", "");
                String directory = edit.key().startsWith("local_") && !library.contains("/") ? "plugins/" : "";
                if (!library.isEmpty()) {
                    lines.append(edit.key() + " " + directory + library + "\n");
                }
            }
        }
        Map<String, String> input = Map.of("/dbops/libraries", lines.toString());
        return lines.isEmpty()
                ? Optional.empty()
                : member.withFiles(input, LIBRARIES, List.of()).lines().findFirst();
    }
    /** Reloads PostgreSQL with SIGHUP, which needs no login. Returns false if the server is not running or cannot be signalled. */
    boolean signalReload() {
        return member.script("(\n" + FIND + "kill -HUP \"${p##*/}\" && echo sent\n) 2>/dev/null || true", List.of())
                .contains("sent");
    }

    private static String description(List<SettingDiff> edits) {
        return DESCRIBE.formatted(edits.stream().map(Psql::name).distinct().collect(Collectors.joining(",")));
    }

    private Server server(String output) {
        try {
            return JSON.readValue(output, Server.class);
        } catch (JsonProcessingException unexpected) {
            throw new IllegalStateException("psql in " + member.name() + " did not answer with JSON");
        }
    }

    private static String name(SettingDiff edit) {
        if (!edit.key().matches("[a-z_][a-z0-9_$]*(\\.[a-z_][a-z0-9_$]*)*")
                || edit.key().equals("null")) {
            throw new Refusal("'" + edit.key() + "' is not the name of a PostgreSQL parameter");
        }
        return edit.key();
    }

    boolean offersTls() {
        return !member.script(OFFERS_TLS, List.of()).contains("server does not support SSL");
    }
}
