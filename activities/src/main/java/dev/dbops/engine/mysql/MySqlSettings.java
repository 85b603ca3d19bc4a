package dev.dbops.engine.mysql;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.ChartValues;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.configuration.StartCommand;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.failure.Spelling;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.SettingsDriver;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Configures MySQL: the option file for the next start, and SET GLOBAL for the running server. */
record MySqlSettings(Client client, Kind kind) implements SettingsDriver {
    /** The kinds of server that differ in their settings. Only MySQL outside a group has them changed with SET PERSIST. */
    enum Kind {
        GROUP,
        MYSQL,
        MARIADB
    }

    private static final Pattern SERVER_OPTION =
            Pattern.compile("(?:mysqld|server|mariadbd?)\\.(?:loose_)?([a-z0-9_.]+)");
    private static final int READ_ONLY_VARIABLE = 1238;

    /** The MySQL error codes for bad syntax, and for an unknown schema, table, variable, procedure, character set or time zone. */
    private static final Set<Integer> UNUSABLE = Set.of(1064, 1049, 1146, 1193, 1305, 1115, 1298);

    private static final String VARIABLES = """
            USE performance_schema;
            SELECT VARIABLE_NAME, JSON_OBJECT('value', COALESCE(live.VARIABLE_VALUE, ''), 'persisted', kept.VARIABLE_VALUE, 'source', VARIABLE_SOURCE,
                'path', VARIABLE_PATH, 'least', MIN_VALUE, 'most', MAX_VALUE)
              FROM global_variables live JOIN variables_info USING (VARIABLE_NAME) LEFT JOIN persisted_variables kept USING (VARIABLE_NAME);
            """;

    private static final String MARIADB_VARIABLES = """
            SELECT LOWER(VARIABLE_NAME), JSON_OBJECT('value', COALESCE(GLOBAL_VALUE, ''), 'source', GLOBAL_VALUE_ORIGIN,
              'path', COALESCE(GLOBAL_VALUE_PATH, ''), 'least', COALESCE(NUMERIC_MIN_VALUE, '0'), 'most', COALESCE(NUMERIC_MAX_VALUE, '0'))
              FROM SYSTEM_VARIABLES WHERE VARIABLE_SCOPE <> 'SESSION ONLY';
            """;

    /** SQL that validates a value without applying it: SET checks all its assignments before applying any, and the last one always fails. */
    private static final String TRIAL =
            "SET SESSION sql_mode = 'STRICT_ALL_TABLES'; SET GLOBAL %s = %s, SESSION autocommit = 'dbops: only a trial';";

    /** SQL for a test write that changes no row, but goes through the same read-only checks as a client's write. Only a primary (@leads) makes it. */
    private static final String WRITE = """
            SHOW GLOBAL VARIABLES WHERE Variable_name IN ('offline_mode', 'transaction_read_only', 'tx_read_only') AND Value = 'ON';
            SET @write = IF(@leads, 'DELETE FROM mysql.servers WHERE FALSE', 'DO 0');
            PREPARE trial FROM @write; SET sql_log_bin = 0; START TRANSACTION; EXECUTE trial; ROLLBACK;
            """;

    private static final String LEADS_GROUP =
            "EXISTS (SELECT 1 FROM performance_schema.replication_group_members WHERE MEMBER_ID = @@server_uuid AND MEMBER_ROLE = 'PRIMARY')";

    /** Matches the settings whose values MySQL rewrites, so that they cannot be read back and compared with what was set. */
    private static final Pattern RESPELT =
            Pattern.compile("sql_mode|optimizer_(switch|trace.*)|innodb_monitor_.*|.*password");

    /** The settings that dbops refuses to change: a map from a regex of their names to the reason. */
    private static final Map<String, String> IMMUTABLE = Map.of(
            "datadir|innodb_(data_home_dir|data_file_path|page_size|log_group_home_dir|undo_directory)|lower_case_table_names|relay_log|log_bin",
            "if it changed, members would start without their data",
            "server_id|port|bind_address|skip_networking|gtid_mode|enforce_gtid_consistency|(skip|disable)_log_bin|report_(host|port)"
                    + "|group_replication_(group_name|local_address|single_primary_mode|communication_stack|view_change_uuid|gtid_assignment_block_size|enforce_update_everywhere_checks)",
            "members could not replicate with each other during the change",
            "group_replication_(bootstrap_group|force_members)",
            "every member would bootstrap a separate group",
            "(super_)?read_only|offline_mode",
            "it controls which member takes writes",
            "daemonize",
            "mysqld would run in the background, so its container would exit");

    /** A MySQL system variable. {@code persisted} is its SET PERSIST value, which overrides the option files. */
    private record Variable(
            String value, @Nullable String persisted, String source, String path, String least, String most) {}

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(Syntax.MYSQL::equals);
    }

    @Override
    public List<SettingDiff> examine(PodExec member, List<SettingDiff> edits) {
        Client.Reply variables = variables(member);
        return edits.stream()
                .map(edit -> examine(member, place(edit, variables), variables))
                .toList();
    }

    @Override
    public Optional<DatabaseStore> databaseStore() {
        return kind == Kind.MYSQL ? Optional.of(new PersistedVariables(client)) : Optional.empty();
    }

    /** Moves an edit to the persisted variables if no option file is mounted, or SET PERSIST has set it already. */
    private SettingDiff place(SettingDiff edit, Client.Reply variables) {
        String name = name(edit).orElse("");
        Variable now = variables.json(name, Variable.class).orElse(null);
        if (edit.file() == null && now == null) {
            throw new Refusal("MySQL has no variable " + edit.key().replaceFirst("^mysqld\\.", "")
                    + Spelling.suggestion(name, variables.rows().keySet())
                    + "; an option that is not a variable needs a mounted option file");
        }
        boolean persisted = now != null && now.persisted() != null && kind == Kind.MYSQL && edit.after() != null;
        return now != null && (edit.file() == null || persisted) ? edit.inDatabaseStore(now.persisted()) : edit;
    }

    private SettingDiff examine(PodExec member, SettingDiff edit, Client.Reply variables) {
        String name = name(edit).orElse(null);
        if (name == null) {
            return edit.with(Effect.UNKNOWN, null);
        }
        requireChangeable(member, edit, name);
        Variable now = variables.json(name, Variable.class).orElse(null);
        if (edit.after() == null) {
            // Removing an option that mysqld does not know needs no restart, because it never took effect.
            // Left in the file, the option would stop mysqld from starting.
            Options present = Options.read(member, Options.Depth.LIST, Map.of(), List.of());
            boolean inert = !present.known().isEmpty() && !present.takes(name) && !name.contains(".");
            return edit.with(inert ? Effect.RELOAD : Effect.RESTART, null);
        }
        requireUsable(member, name, edit.after());
        if (now == null) {
            return edit.with(Effect.RESTART, null);
        }
        Client.Reply trial = client.run(
                member.state(), member.pod(), TRIAL.formatted(name, Values.expression(edit.after(), now.value())));
        Client.SqlError verdict = trial.error()
                .filter(error -> !error.ofConnection())
                .orElseThrow(() -> new IllegalStateException(trial.describeError()));
        // Record the current value, so that a rollback can restore it without knowing the default.
        String builtIn = edit.before() == null ? now.value() : null;
        if (verdict.code() == READ_ONLY_VARIABLE || verdict.needsGroupStopped()) {
            requireInRange(edit, edit.after(), name, now);
            return edit.with(Effect.RESTART, builtIn);
        } else if (!verdict.words().contains("only a trial")) {
            throw new Refusal(SettingDiff.mask(verdict.toString(), List.of(edit)));
        }
        return edit.with(Effect.RELOAD, builtIn);
    }

    private static void requireChangeable(PodExec member, SettingDiff edit, String name) {
        boolean harmlessOff = name.matches(Options.BOOTSTRAP + "|offline_mode")
                && (edit.after() == null || Values.same(edit.after(), "OFF"));
        if (!harmlessOff) {
            edit.requireMutable(name, IMMUTABLE);
        }
        for (StartCommand.Flag flag : member.startup().get().flags()) {
            if (flag.name().replace('-', '_').replaceFirst("^loose_", "").equals(name)) {
                throw new Refusal("MySQL is started with --" + flag.name()
                        + ", which would override the file at the next restart; change it in " + flag.place()
                        + ChartValues.ofWorkload(member.state(), "extraFlags"));
            }
        }
    }

    /** Tests two values that mysqld's parser does not check: a bad default_time_zone breaks startup, and a bad init_connect breaks logins. */
    private void requireUsable(PodExec member, String name, String value) {
        String trial;
        if (name.equals("default_time_zone")) {
            trial = "SET SESSION time_zone = " + Client.text(value) + ";";
        } else if (name.equals("init_connect") && value.matches("[^;]*[^;\\s][^;]*;?")) {
            trial = "SET @text = " + Client.text(value) + "; PREPARE never_run FROM @text;";
        } else {
            return;
        }
        Optional<Client.SqlError> error =
                client.run(member.state(), member.pod(), trial).error();
        if (error.isPresent() && UNUSABLE.contains(error.get().code())) {
            throw new Refusal(name + " cannot have this value. " + error.get());
        }
    }

    @Override
    public void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {
        Map<String, String> drafts = new LinkedHashMap<>();
        files.forEach(file ->
                drafts.put(member.path(file.ref()).orElse("/" + file.ref().name()), file.after()));
        Options drafted = Options.read(member, Options.Depth.LIST, drafts, List.copyOf(drafts.keySet()));
        Supplier<Options> unedited = () -> Options.read(member, Options.Depth.VALIDATE, Map.of(), List.of());
        new DraftCheck(drafted, variables(member).rows().keySet())
                .require(edits, () -> unedited.get().valid());
    }

    @Override
    public List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return edits.stream()
                .flatMap(edit -> name(edit)
                        .flatMap(name -> edit.wanted().flatMap(value -> WriteBlock.of(name, value)))
                        .filter(setting -> !setting.matches("(super_)?read_only=.*"))
                        .stream())
                .map(setting -> HazardCode.BLOCKS_WRITES.of(
                        "with " + setting + ", no member would take writes", "remove that setting from the request"))
                .toList();
    }

    @Override
    public List<String> choices(String key) {
        return Values.choices(key.substring(key.indexOf('.') + 1));
    }

    @Override
    public Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        Client.Reply reply = client.run(
                member.state(),
                member.pod(),
                "SELECT 'login', 1; SET @leads = " + (kind == Kind.GROUP ? LEADS_GROUP : "NOT @@read_only") + ";"
                        + WRITE);
        if (!reply.rows().containsKey("login")) {
            return Optional.of(AccessFailure.ofLogin(reply.describeError()));
        }
        return reply.rows().keySet().stream()
                .filter(row -> !row.equals("login"))
                .sorted()
                .findFirst()
                .map(setting -> setting + " is on")
                .or(() -> reply.error().map(Client.SqlError::toString))
                .map(AccessFailure::ofWrite);
    }

    /** Rejects a number that is out of range, because at startup MySQL would silently use the nearest valid value instead. */
    private static void requireInRange(SettingDiff edit, String wanted, String name, Variable now) {
        BigDecimal least = new BigDecimal(now.least());
        BigDecimal most = new BigDecimal(now.most());
        BigDecimal value = Values.number(wanted).orElse(null);
        boolean inRange = value != null && value.compareTo(least) >= 0 && value.compareTo(most) <= 0;
        if (least.compareTo(most) < 0 && !inRange) {
            throw new Refusal(name + " takes a number from " + least + " to " + most + ", not " + edit.show(wanted));
        }
    }

    @Override
    public List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        Client.Reply variables = variables(member);
        for (SettingDiff edit : edits) {
            String name = name(edit).orElse("");
            Variable now = variables.json(name, Variable.class).orElse(null);
            String wanted = edit.wanted().orElse(null);
            if (now == null || wanted == null || !edit.effect().live() || Values.same(wanted, now.value())) {
                continue;
            }
            String statement = "SET GLOBAL " + name + " = " + Values.expression(wanted, now.value()) + ";";
            Client.Reply reply = client.run(member.state(), member.pod(), statement);
            if (!reply.result().succeeded()) {
                String words = "on " + member.name() + ", " + SettingDiff.mask(reply.describeError(), edits);
                boolean rejected =
                        reply.error().filter(error -> !error.ofConnection()).isPresent();
                throw rejected ? new PermanentFailure(words) : new IllegalStateException(words);
            }
        }
        return read(member, edits);
    }

    @Override
    public List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        Client.Reply variables = variables(member);
        return edits.stream().map(edit -> readBack(edit, variables)).toList();
    }

    private ReadBack readBack(SettingDiff edit, Client.Reply variables) {
        String name = name(edit).orElse("");
        Variable now = variables.json(name, Variable.class).orElse(null);
        String wanted = edit.wanted().orElse(null);
        if (now != null
                && now.persisted() != null
                && edit.file() != null
                && (wanted == null || !Values.same(wanted, now.persisted()))) {
            String why = name + " is persisted as " + edit.show(now.persisted())
                    + ", which overrides the file; run RESET PERSIST " + name + " on that member first";
            return new ReadBack(edit, ReadBack.State.OVERRIDDEN, why);
        } else if (now == null || wanted == null || !readsBack(edit)) {
            return ReadBack.unknown(edit);
        }
        boolean same = Values.same(wanted, now.value());
        boolean anotherFileWins = !same
                && edit.before() != null
                && !Values.same(edit.before(), now.value())
                && edit.file() != null
                && now.path().endsWith(".cnf")
                && !now.path().endsWith("/" + edit.file().name())
                && !now.source().equals("PERSISTED");
        String why = name + " comes from " + now.path() + ", which MySQL reads after the edited file";
        return anotherFileWins
                ? new ReadBack(edit, ReadBack.State.OVERRIDDEN, why)
                : ReadBack.of(edit, same, now.value());
    }

    @Override
    public boolean readsBack(SettingDiff edit) {
        return edit.wanted().isPresent()
                && name(edit).filter(name -> !RESPELT.matcher(name).matches()).isPresent();
    }

    private Client.Reply variables(PodExec member) {
        return client.run(member.state(), member.pod(), kind == Kind.MARIADB ? MARIADB_VARIABLES : VARIABLES)
                .required();
    }

    /** Returns the name of the mysqld option that an edit sets, or empty if the edit is in another section, such as [client]. */
    static Optional<String> name(SettingDiff edit) {
        Matcher key = SERVER_OPTION.matcher(edit.key());
        return key.matches() ? Optional.of(key.group(1)) : Optional.empty();
    }

    @Override
    public boolean reloadsFromFiles() {
        return false;
    }

    @Override
    public String evidence() {
        return "reads the new values back from MySQL (options that are not system variables cannot be checked)";
    }
}
