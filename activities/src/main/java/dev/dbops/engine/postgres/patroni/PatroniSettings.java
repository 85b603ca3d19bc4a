package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.postgres.PostgresRules;
import dev.dbops.engine.postgres.PostgresSettings;
import dev.dbops.engine.postgres.Psql.Line;
import dev.dbops.engine.postgres.Psql.Server;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.DatabaseStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes PostgreSQL's settings under Patroni. From lowest to highest precedence, a parameter comes from the mounted postgresql.conf, Patroni's
 * dynamic configuration, Patroni's local configuration, or ALTER SYSTEM. dbops writes only to the first two.
 */
final class PatroniSettings extends PostgresSettings implements SettingsDriver.InPlaceRestart {
    /** A parameter that Patroni reads only from its dynamic configuration. Patroni silently replaces a value below the minimum with the default. */
    private record Controlled(String byDefault, @Nullable String minimum) {}

    private static final Map<String, Controlled> CONTROLLED = Map.ofEntries(
            Map.entry("max_connections", new Controlled("100", "25")),
            Map.entry("max_wal_senders", new Controlled("10", "3")),
            Map.entry("max_prepared_transactions", new Controlled("0", "0")),
            Map.entry("max_locks_per_transaction", new Controlled("64", "32")),
            Map.entry("max_replication_slots", new Controlled("10", "4")),
            Map.entry("max_worker_processes", new Controlled("8", "2")),
            Map.entry("wal_keep_segments", new Controlled("8", "1")),
            Map.entry("wal_keep_size", new Controlled("128MB", "16MB")),
            Map.entry("wal_level", new Controlled("replica", null)),
            Map.entry("track_commit_timestamp", new Controlled("off", null)),
            Map.entry("wal_log_hints", new Controlled("on", null)));

    private static final Set<String> PATRONIS_OWN = Set.of(
            "listen_addresses",
            "port",
            "cluster_name",
            "hot_standby",
            "data_directory",
            "config_file",
            "primary_conninfo",
            "primary_slot_name",
            "restore_command",
            "archive_cleanup_command",
            "recovery_end_command",
            "recovery_min_apply_delay",
            "promote_trigger_file");

    private final PatroniConfiguration dynamic;

    PatroniSettings(PatroniApi api) {
        this.dynamic = new PatroniConfiguration(api);
    }

    @Override
    public Optional<DatabaseStore> databaseStore() {
        return Optional.of(dynamic);
    }

    @Override
    protected boolean overridesAlterSystem(SettingDiff edit) {
        return CONTROLLED.containsKey(edit.key()) && !edit.key().startsWith("wal_keep_");
    }

    @Override
    protected List<SettingDiff> place(PodExec primary, List<SettingDiff> edits, Server server) {
        Map<String, String> stored = dynamic.read(primary);
        List<SettingDiff> placed = new ArrayList<>();
        for (SettingDiff edit : edits) {
            Optional<Controlled> controlled = controlled(edit.key(), stored);
            check(primary, edit);
            String minimum = controlled.map(Controlled::minimum).orElse(null);
            String byDefault = controlled.map(Controlled::byDefault).orElse(null);
            PostgresRules.check(edit, server.get(edit.key()), server.names(), minimum);
            place(primary, edit, server, stored).forEach(each -> placed.add(each.with(each.effect(), byDefault)));
        }
        return placed;
    }

    /** Returns Patroni's default and minimum for a parameter that it controls. The default of wal_keep_size depends on wal_keep_segments. */
    private static Optional<Controlled> controlled(String key, Map<String, String> stored) {
        String segments = stored.getOrDefault("wal_keep_segments", "");
        return Optional.ofNullable(CONTROLLED.get(key))
                .map(usual -> key.equals("wal_keep_size") && segments.matches("[1-9]\\d{0,8}")
                        ? new Controlled(16 * Long.parseLong(segments) + "MB", usual.minimum())
                        : usual);
    }

    private void check(PodExec primary, SettingDiff edit) {
        String key = edit.key();
        String value = edit.after();
        boolean takenOut = value == null && edit.before() != null;
        if (!takenOut && (PATRONIS_OWN.contains(key) || key.startsWith("recovery_target"))) {
            throw new Refusal(key + " cannot be changed with dbops: Patroni sets it, and ignores any other value");
        } else if (!takenOut && key.equals("wal_log_hints") && dynamic.majorVersion(primary) < 4) {
            throw new Refusal(key + " cannot be changed with dbops: before version 4, Patroni always turns it on");
        } else if (key.equals("wal_level") && value != null && !value.matches("(?i)replica|logical|hot_standby")) {
            throw new Refusal(
                    "invalid value for wal_level: " + edit.show(value) + "; under Patroni it takes replica or logical");
        }
    }

    private List<SettingDiff> place(PodExec primary, SettingDiff edit, Server server, Map<String, String> stored) {
        String key = edit.key();
        Line line = server.get(key).line();
        boolean controlled = CONTROLLED.containsKey(key);
        boolean patronis = controlled || stored.containsKey(key);
        if (!controlled && line != null && line.file().equals(server.mainFile())) {
            String source = dynamic.api()
                    .localParameters(primary.state(), primary.pod())
                    .get(key);
            if (source != null) {
                throw new Refusal(key + " is set in Patroni's own file, which overrides postgresql.conf and "
                        + dynamic.name() + "; " + howToChange(primary, "postgresql.parameters." + key, source));
            } else if (!patronis) {
                throw new Refusal(
                        key + " cannot be changed with dbops: Patroni sets it itself, overriding postgresql.conf");
            }
        }
        if (!patronis && edit.file() != null) {
            return List.of(edit);
        }
        if (edit.secret() && edit.after() != null) {
            throw new Refusal(key + " belongs in " + dynamic.name() + ", which may be stored in an annotation,"
                    + " so it cannot hold a secret; use --set if the value is not secret");
        }
        // When unsetting a parameter in Patroni's DCS, unset it in postgresql.conf too, or that value would apply.
        boolean alsoInFile = edit.after() == null && edit.before() != null && !controlled;
        SettingDiff inStore = edit.inDatabaseStore(stored.get(key));
        return alsoInFile ? List.of(edit, inStore) : List.of(inStore);
    }

    /** Returns advice on how to change a key in Patroni's local configuration, given the file or environment variable that sets it. */
    private static String howToChange(PodExec member, String key, String source) {
        for (MountedFile file : member.files()) {
            if (file.path().equals(source)) {
                return "change it there, with --file " + file.ref().name() + " and the key " + key;
            }
        }
        String inVariable = "set " + key + " in the pod template's variable ";
        return switch (source) {
            case "PATRONI_CONFIGURATION" -> inVariable + source;
            case "/home/postgres/postgres.yml" ->
                "Spilo writes " + source + " as it starts, so " + inVariable
                        + "SPILO_CONFIGURATION (with Zalando's operator, in spec.postgresql.parameters of its resource)";
            default ->
                "no ConfigMap or Secret is mounted at " + source + ", so change " + key
                        + " in whatever writes that file, then restart";
        };
    }

    @Override
    public List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        wakeIfDynamic(member, edits);
        return super.reload(member, edits);
    }

    @Override
    public boolean reloadWithoutLogin(PodExec member, List<SettingDiff> edits) {
        wakeIfDynamic(member, edits);
        return super.reloadWithoutLogin(member, edits);
    }

    private void wakeIfDynamic(PodExec member, List<SettingDiff> edits) {
        if (edits.stream().anyMatch(edit -> edit.file() == null)) {
            dynamic.wake(member);
        }
    }

    @Override
    public void restartInPlace(PodExec member) {
        dynamic.restartIfPending(member);
    }

    /** The PostgreSQL parameters in Patroni's dynamic configuration. */
    record PatroniConfiguration(PatroniApi api) implements DatabaseStore {
        @Override
        public String name() {
            return "Patroni's dynamic configuration";
        }

        @Override
        public String showCommand(PodExec member) {
            return member.kubectlExec() + " patronictl show-config";
        }

        /** Returns the end of a warning that starts "its next deploy": a Helm hook may reapply Patroni's bootstrap.dcs, which would undo the settings change. */
        @Override
        public String atNextDeploy() {
            return "will revert this change to " + name()
                    + " if a Helm hook reapplies the chart's bootstrap.dcs, as in Timescale's chart";
        }

        @Override
        public Syntax syntax() {
            return Syntax.POSTGRESQL;
        }

        @Override
        public Map<String, String> read(PodExec member) {
            Map<String, String> values = new HashMap<>();
            parameters(member).forEachEntry((name, value) -> values.put(name.toLowerCase(Locale.ROOT), value.asText()));
            return values;
        }

        @Override
        public void write(PodExec member, List<SettingDiff> edits) {
            Map<String, String> spellings = new HashMap<>();
            parameters(member)
                    .fieldNames()
                    .forEachRemaining(name -> spellings.put(name.toLowerCase(Locale.ROOT), name));
            ObjectNode patch = object();
            ObjectNode parameters = patch.withObject("/postgresql/parameters");
            for (SettingDiff edit : edits) {
                String name = spellings.getOrDefault(edit.key(), edit.key());
                String value = edit.after();
                if (value == null) {
                    parameters.putNull(name);
                } else if (value.matches("0|-?[1-9]\\d{0,17}")) {
                    parameters.put(name, Long.parseLong(value));
                } else {
                    parameters.put(name, value);
                }
            }
            if (edits.stream().allMatch(edit -> edit.after() == null) && edits.size() == spellings.size()) {
                patch.withObject("/postgresql").putNull("parameters");
            }
            send(member, "PATCH", "/config", patch);
        }

        /** Makes Patroni reread its dynamic configuration now instead of after loop_wait, by sending a PATCH that changes nothing. */
        void wake(PodExec member) {
            send(member, "PATCH", "/config", object().putNull("dbops-wake-up"));
        }

        /** Has Patroni restart PostgreSQL if a changed setting requires it. If no restart is pending, Patroni replies 503 and does nothing. */
        void restartIfPending(PodExec member) {
            send(member, "POST", "/restart", object().put("restart_pending", true));
        }

        int majorVersion(PodExec member) {
            JsonNode status = api.status(member.state(), member.pod());
            String version = status.at("/patroni/version").asText();
            return version.matches("\\d{1,3}\\..*") ? Integer.parseInt(version.substring(0, version.indexOf('.'))) : 0;
        }

        private JsonNode parameters(PodExec member) {
            return api.read(member.state(), member.pod(), "/config").at("/postgresql/parameters");
        }

        private static ObjectNode object() {
            return JsonNodeFactory.instance.objectNode();
        }

        private void send(PodExec member, String method, String path, JsonNode body) {
            int status =
                    api.call(member.state(), member.pod(), method, path, body).status();
            String answer = "Patroni on " + member.name() + " answered " + status + " to " + method + " " + path;
            if (status == 400 || status == 401 || status == 403) {
                throw new PermanentFailure(answer);
            } else if (status != 200) {
                throw new IllegalStateException(answer);
            }
        }
    }
}
