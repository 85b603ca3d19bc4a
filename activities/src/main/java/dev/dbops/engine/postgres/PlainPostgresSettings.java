package dev.dbops.engine.postgres;

import dev.dbops.component.ComponentState;
import dev.dbops.configuration.ChartValues;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.configuration.SettingsBackup;
import dev.dbops.engine.postgres.Psql.Parameter;
import dev.dbops.engine.postgres.Psql.Server;
import dev.dbops.failure.Refusal;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Pods;
import dev.dbops.reconfigure.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Changes the settings of a PostgreSQL that nothing manages. A parameter is changed in the mounted postgresql.conf if there is one, unless
 * ALTER SYSTEM has set it. Otherwise it goes where ALTER SYSTEM would put it, since the official images mount no file.
 */
final class PlainPostgresSettings extends PostgresSettings {
    private static final Map<String, String> IMMUTABLE = Map.of(
            "data_directory|config_file|hba_file|ident_file",
                    "the server would start without its data or its rules for logins",
            "port|listen_addresses|unix_socket_director.*", "clients and probes would no longer reach the server",
            "hot_standby|primary_conninfo|primary_slot_name|recovery_target.*",
                    "it decides how a standby follows its primary");

    /** The values of Bitnami's chart that become a variable of the pod, by the parameter that the image sets from it. */
    private static final Map<String, String> CHART_VALUES = Map.of(
            "shared_preload_libraries", "postgresqlSharedPreloadLibraries",
            "log_hostname", "audit.logHostname",
            "log_connections", "audit.logConnections",
            "log_disconnections", "audit.logDisconnections",
            "log_line_prefix", "audit.logLinePrefix",
            "log_timezone", "audit.logTimezone",
            "client_min_messages", "audit.clientMinMessages",
            "pgaudit.log", "audit.pgAuditLog",
            "pgaudit.log_catalog", "audit.pgAuditLogCatalog");

    /** Shell code that prints "loaded" if the server reads any setting from the file $1. */
    private static final String LOADED = PostgresServer.FIND + """
            files=$(sql postgres -c "select current_setting('config_file') union select sourcefile from pg_file_settings") || exit
            printf '%s\\n' "$files" | while IFS= read -r file; do
              [ "$(readlink -f "$file")" != "$(readlink -f "$1")" ] || echo loaded
            done
            """;

    private final AutoConf store = new AutoConf();

    @Override
    public Optional<DatabaseStore> databaseStore() {
        return Optional.of(store);
    }

    @Override
    public Source source(PodExec member, String path) {
        return member.script(LOADED, List.of(path)).isBlank() ? Source.ANOTHER : Source.THIS_FILE;
    }

    /** A server with no standby can take a lower max_connections like any other setting that needs a restart. */
    @Override
    public List<SettingDiff> examine(PodExec member, List<SettingDiff> edits) {
        List<SettingDiff> examined = super.examine(member, edits);
        boolean ordered = examined.stream().anyMatch(edit -> edit.effect().ordered());
        PostgresLogin.Session session = ordered && member.state().replicas() == 1
                ? PostgresLogin.attempt(member).session()
                : null;
        boolean alone =
                session != null && !session.inRecovery() && session.standbys().isEmpty();
        return examined.stream()
                .map(edit -> alone && edit.effect().ordered() ? edit.with(Effect.RESTART, edit.builtIn()) : edit)
                .toList();
    }

    @Override
    protected List<SettingDiff> place(PodExec member, List<SettingDiff> edits, Server server) {
        Map<String, String> stored = store.read(member);
        List<SettingDiff> placed = new ArrayList<>();
        for (SettingDiff edit : super.place(member, edits, server)) {
            boolean inStore = edit.file() == null || stored.containsKey(edit.key());
            SettingDiff own = inStore ? edit.inDatabaseStore(stored.get(edit.key())) : edit;
            own.requireMutable(edit.key(), IMMUTABLE);
            if (edit.after() != null) {
                requireNotInTemplate(member, edit.key(), server.get(edit.key()));
            }
            if (inStore && edit.file() != null && edit.after() == null && edit.before() != null) {
                placed.add(edit); // or the file's value would apply
            }
            placed.add(own);
        }
        return placed;
    }

    /** Refuses a parameter that a flag overrides, or that the image sets from a variable at every start. */
    private static void requireNotInTemplate(PodExec member, String key, Parameter parameter) {
        ComponentState state = member.state();
        if (parameter.source().equals("command line")) {
            throw new Refusal("PostgreSQL is started with a flag for " + key
                    + ", which overrides every file; change it in the pod template"
                    + ChartValues.ofWorkload(state, "args"));
        }
        String variable = "POSTGRESQL_" + key.toUpperCase(Locale.ROOT).replace('.', '_');
        if (Pods.container(member.pod(), member.container()).getEnv().stream()
                .anyMatch(env -> env.getName().equals(variable))) {
            String value = CHART_VALUES.containsKey(key)
                    ? ChartValues.ofChart(state, CHART_VALUES.get(key))
                    : ChartValues.ofWorkload(state, "extraEnvVars");
            throw new Refusal(key + " is set from the pod template's variable " + variable
                    + " at every start; change it there" + value);
        }
    }

    @Override
    protected boolean overridesAlterSystem(SettingDiff edit) {
        return edit.file() == null;
    }

    @Override
    protected Optional<String> storePath(Server server, Parameter parameter) {
        return Optional.of(Optional.ofNullable(parameter.sourceFile())
                .filter(file -> file.endsWith("/" + AUTO_CONF))
                .orElse(AUTO_CONF));
    }

    /** Each member's postgresql.auto.conf. It is edited as a file, because ALTER SYSTEM needs a login, logs the values, and quotes lists as one name. */
    private static final class AutoConf implements DatabaseStore {
        private static final SettingsBackup BACKUP = new SettingsBackup(AUTO_CONF);
        private static final String FILE = PostgresServer.FIND + "file=$data/" + AUTO_CONF + "\n";

        /** Replaces the file unless it has changed since it was read. Copying postmaster.pid first gives the new file the server's owner. */
        private static final String REPLACE = """
                [ "$(cat "$file" 2>/dev/null)" = "$(cat "$drafts/before")" ] || { echo 'dbops: postgresql.auto.conf has just changed' >&2; exit 1; }
                cp -p "$data/postmaster.pid" "$file.dbops" && cat "$drafts/after" >"$file.dbops" && { sync "$file.dbops" || true; } && mv "$file.dbops" "$file"
                """;

        @Override
        public String name() {
            return AUTO_CONF;
        }

        @Override
        public Syntax syntax() {
            return Syntax.POSTGRESQL;
        }

        @Override
        public Optional<SettingsBackup> onEachMember() {
            return Optional.of(BACKUP);
        }

        @Override
        public String showCommand(PodExec member) {
            return member.kubectlExec() + " psql -U postgres -c 'table pg_file_settings'";
        }

        @Override
        public String atNextDeploy() {
            return "will keep this change, because " + AUTO_CONF
                    + " is in the data directory, and overrides the source's files";
        }

        @Override
        public Map<String, String> read(PodExec member) {
            return file(member).settings();
        }

        @Override
        public void write(PodExec member, List<SettingDiff> edits) {
            ConfigFile before = file(member);
            ConfigFile after = before;
            for (SettingDiff edit : edits) {
                after = edit.after() == null ? after.without(edit.key()) : after.with(edit.key(), edit.after());
            }
            member.withFiles(
                    Map.of("/before", before.text(), "/after", after.text()),
                    FILE + BACKUP.save() + REPLACE,
                    List.of());
        }

        private ConfigFile file(PodExec member) {
            return ConfigFile.parse(syntax(), member.script(FILE + "[ ! -e \"$file\" ] || cat \"$file\"", List.of()));
        }
    }
}
