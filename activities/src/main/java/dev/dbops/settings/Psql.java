package dev.dbops.settings;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dbops.failure.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Questions to one PostgreSQL server, asked inside its pod with the credentials that are there. No value enters SQL. */
final class Psql {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Finds the running server by its command line, which says where its programs and its data are. */
    private static final String FIND = """
            for p in /proc/[0-9]*; do
              read -r comm 2>/dev/null <$p/comm || continue
              case $comm in postgres|postmaster) ;; *) continue;; esac
              data=$(tr '\\0' '\\n' <$p/cmdline | sed -n '/^-D$/{n;p;}')
              [ -n "$data" ] && break
            done
            [ -n "$data" ] || { echo 'PostgreSQL is not running' >&2; exit 1; }
            PATH=$PATH:$(dirname "$(tr '\\0' '\\n' <$p/cmdline | head -1)")
            """;

    /** The socket may want another user than exec gives us, and TCP may be closed; 2 is psql's "could not connect". */
    private static final String QUERY = FIND + """
            export PGUSER="${PATRONI_SUPERUSER_USERNAME:-${PGUSER_SUPERUSER:-${PGUSER:-${POSTGRES_USER:-postgres}}}}"
            export PGPASSWORD="${PATRONI_SUPERUSER_PASSWORD:-${PGPASSWORD_SUPERUSER:-${PGPASSWORD:-$POSTGRES_PASSWORD}}}"
            export PGCONNECT_TIMEOUT=5 PGDATABASE=postgres
            { read -r _; read -r _; read -r _; read -r port; read -r socket; } <"$data/postmaster.pid"
            for host in $socket 127.0.0.1; do
              PGCLIENTENCODING=UTF8 psql -XwAtq -h "$host" -p "$port" -c "$1"; status=$?
              [ $status = 2 ] || break
            done
            exit $status
            """;

    private static final String TRY = FIND + """
            config=$(tr '\\0' '\\n' <$p/cmdline | grep '^--config-file=')
            name=$1; shift
            postgres -C "$name" -D "$data" ${config:+"$config"} "$@" 2>&1 || true
            """;

    private static final String OFFERS_TLS = FIND + """
            psql -Xw "host=127.0.0.1 port=$(sed -n 4p "$data/postmaster.pid") sslmode=require connect_timeout=5" -c '' 2>&1 || true
            """;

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

    /** @param broken a fault elsewhere in the files, which would stop the server from starting again */
    record Server(
            List<String> names, String mainFile, @Nullable String broken, Map<String, Parameter> parameters) {
        Parameter get(String key) {
            return Objects.requireNonNull(parameters.get(key));
        }
    }

    /**
     * @param context empty for a name that the server does not know
     * @param line the line that wins among the files as they are now, whether or not they have been loaded
     */
    record Parameter(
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

    record Line(String file, String value, @Nullable String error) {}

    private final Console member;

    Psql(Console member) {
        this.member = member;
    }

    Server describe(List<Edit> edits) {
        String names = edits.stream().map(Psql::name).distinct().collect(Collectors.joining(","));
        try {
            return JSON.readValue(member.script(QUERY, List.of(DESCRIBE.formatted(names))), Server.class);
        } catch (JsonProcessingException unexpected) {
            throw new IllegalStateException("psql in " + member.name() + " did not answer with JSON");
        }
    }

    private static String name(Edit edit) {
        if (!edit.key().matches("[a-z_][a-z0-9_$]*(\\.[a-z_][a-z0-9_$]*)*")
                || edit.key().equals("null")) {
            throw new Refusal("'" + edit.key() + "' is not the name of a PostgreSQL parameter");
        }
        return edit.key();
    }

    void reload() {
        member.script(QUERY, List.of("select pg_reload_conf()"));
    }

    /** The server's own objection to these values, from a second postgres that reads its options and exits. */
    Optional<String> objection(Map<String, String> values) {
        String words = attempt("port", values)
                .lines()
                .filter(line -> line.matches(".*(FATAL|DETAIL|HINT): .*"))
                .map(line -> line.replaceFirst(".*?(FATAL|DETAIL|HINT): +", ""))
                .collect(Collectors.joining(". "));
        return Optional.of(words)
                .filter(text -> values.keySet().stream()
                        .anyMatch(key -> text.toLowerCase(Locale.ROOT).contains('"' + key + '"')));
    }

    /** The value as the server would spell it: "german" is "German, DMY". */
    String canonical(String key, String value) {
        return attempt(key, Map.of(key, value)).replaceFirst("\n\\z", "");
    }

    boolean offersTls() {
        return !member.script(OFFERS_TLS, List.of()).contains("server does not support SSL");
    }

    private String attempt(String shown, Map<String, String> values) {
        List<String> arguments = new ArrayList<>(List.of(shown));
        values.forEach((key, value) -> arguments.addAll(List.of("-c", key + "=" + value)));
        return member.script(TRY, arguments);
    }
}
