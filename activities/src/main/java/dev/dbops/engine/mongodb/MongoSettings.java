package dev.dbops.engine.mongodb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.temporal.Payloads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes mongod's settings: in its config file for the next start, and with admin commands for those that can change at runtime. */
record MongoSettings(Mongosh mongosh) implements SettingsDriver {

    /** mongod reads this setting from its config file only when it first creates the oplog, so a restart does not apply a change. */
    private static final String OPLOG_SIZE = "replication.oplogSizeMB";

    private static final int SMALLEST_OPLOG = 990;

    /** Matches the settings that mongod reports as a placeholder, so that their values cannot be read back. */
    private static final Pattern HIDDEN = Pattern.compile("(?i).*password");

    /** The settings that dbops refuses to change: a map from a regex of their names to the reason. */
    private static final Map<String, String> IMMUTABLE = Map.of(
            "storage\\.(dbPath|engine|directoryPerDB|wiredTiger\\.engineConfig\\.directoryForIndexes)",
                    "if it changed, members would start without their data",
            "net\\.(port|bindIp|bindIpAll)|replication\\.replSet(Name)?|security\\.keyFile|sharding\\..*",
                    "members could not replicate with each other during the change",
            "processManagement\\.fork", "mongod would run in the background, so its container would exit");

    private static final Map<String, List<String>> CHOICES = Map.of(
            "net\\.tls\\.mode|setParameter\\.tlsMode", List.of("disabled", "allowTLS", "preferTLS", "requireTLS"),
            "security\\.authorization", List.of("enabled", "disabled"),
            "(security|setParameter)\\.clusterAuthMode", List.of("keyFile", "sendKeyFile", "sendX509", "x509"),
            "operationProfiling\\.mode", List.of("off", "slowOp", "all"),
            ".*([cC]ompressors?)", List.of("none", "disabled", "snappy", "zlib", "zstd"),
            "storage\\.engine", List.of("wiredTiger", "inMemory"),
            "systemLog\\.(destination|logRotate|timeStampFormat)",
                    List.of("file", "syslog", "rename", "reopen", "iso8601-utc", "iso8601-local"),
            "setParameter\\.authenticationMechanisms",
                    List.of("SCRAM-SHA-1", "SCRAM-SHA-256", "MONGODB-X509", "GSSAPI", "PLAIN"));

    private record Member(String member) {}

    private record Trial(
            AccessFailure.@Nullable Kind failed,
            int code,
            @Nullable String remark) {}

    private record Request(String member, JsonNode values, boolean examine, boolean set) {}

    /** A mongod setting's value at startup and, if the setting can change at runtime, its current value. */
    private record Setting(
            @Nullable String started,
            boolean dynamic,
            @Nullable String running) {}

    /** The reply from settings.js. {@code flagged} lists the settings that come from mongod's command line. */
    private record Answer(
            Map<String, Setting> settings,
            @Nullable String file,
            boolean arbiter,
            @Nullable String objection,
            List<String> flagged) {
        Setting of(SettingDiff edit) {
            return requireNonNull(settings.get(edit.key()));
        }
    }

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Optional.of(Syntax.YAML).filter(syntax -> fileName.matches("(?i)mongo(d|db)?\\.(conf|ya?ml)"));
    }

    @Override
    public Source source(PodExec member, String path) {
        String file = ask(member, List.of(), false, false).file();
        if (path.equals(file)) {
            return Source.THIS_FILE;
        }
        return file != null && !file.startsWith("/") ? Source.UNKNOWN : Source.ANOTHER;
    }

    @Override
    public List<SettingDiff> examine(PodExec member, List<SettingDiff> edits) {
        edits.forEach(MongoSettings::requireMutable);
        Answer answer = ask(member, edits, true, false);
        if (answer.objection() != null) {
            throw new Refusal("mongod says: "
                    + Redactor.errors(answer.objection()).orElse(SettingDiff.mask(answer.objection(), edits)));
        }
        return edits.stream().map(edit -> withEffect(edit, answer)).toList();
    }

    /** Validates the config file that mongod reads directly. Any other file may be a template, so only {@link #examine} checks its edits. */
    @Override
    public void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {
        for (FileDiff file : files) {
            Optional<String> path = member.path(file.ref());
            if (path.isEmpty() || source(member, path.get()) != Source.THIS_FILE) {
                continue;
            }
            NextStart.Start draft = startWith(member, file.after());
            if (draft.objection() != null) {
                throw new Refusal("mongod would not start with the new "
                        + file.ref().name() + ": " + Mongosh.redact(draft.objection()));
            }
            Optional<StartupOptions.Difference> harm = draft.difference();
            if (harm.isPresent()
                    && !harm.equals(startWith(member, file.before()).difference())) {
                throw new Refusal("with the new " + file.ref().name() + ", " + member.name() + " "
                        + harm.get().outcome());
            }
        }
    }

    private NextStart.Start startWith(PodExec member, String file) {
        Map<String, String> pods = Mongosh.addresses(List.of(member.pod()));
        var question = new NextStart.Question(pods, Map.of(), Map.of(member.name(), file));
        NextStart.Start start = NextStart.ask(member.state(), mongosh, question).get(0);
        if (start.remark() != null) {
            throw new IllegalStateException("on " + member.name() + ", " + Mongosh.redact(start.remark()));
        }
        return start;
    }

    @Override
    public List<String> choices(String key) {
        return CHOICES.entrySet().stream()
                .filter(choice -> key.matches(choice.getKey()))
                .flatMap(choice -> choice.getValue().stream())
                .toList();
    }

    @Override
    public Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        Trial trial = mongosh.ask(
                member.state(), Mongosh.Job.TRY_OUT, new Member(Mongosh.address(member.pod())), Trial.class);
        return Optional.ofNullable(trial.failed())
                .map(kind -> new AccessFailure(kind, Mongosh.says(trial.code(), trial.remark())));
    }

    private static void requireMutable(SettingDiff edit) {
        edit.requireMutable(edit.key(), IMMUTABLE);
        String size = edit.key().equals(OPLOG_SIZE) ? edit.after() : null;
        if (size != null && size.matches("\\d{1,3}") && Integer.parseInt(size) < SMALLEST_OPLOG) {
            throw new Refusal(OPLOG_SIZE + " cannot be changed to less than " + SMALLEST_OPLOG
                    + ", the minimum for MongoDB's replSetResizeOplog");
        }
    }

    private static SettingDiff withEffect(SettingDiff edit, Answer answer) {
        if (answer.flagged().contains(edit.key())) {
            throw new Refusal("mongod is started with a flag for " + edit.key()
                    + ", which overrides the file; change it in the pod template");
        }
        Setting now = answer.of(edit);
        // Record the current value, so that a rollback can restore it without knowing the default.
        String builtIn = edit.before() == null && edit.after() != null ? now.running() : null;
        if (!now.dynamic() || edit.after() == null) {
            return edit.with(Effect.RESTART, builtIn);
        }
        return edit.with(edit.key().equals(OPLOG_SIZE) ? Effect.RELOAD_ONLY : Effect.RELOAD, builtIn);
    }

    @Override
    public List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        try {
            Answer answer = ask(member, edits, false, true);
            return edits.stream().map(edit -> readBack(answer, edit)).toList();
        } catch (Mongosh.CommandFailure failure) {
            String words = "on " + member.name() + ", " + SettingDiff.mask(String.valueOf(failure.getMessage()), edits);
            throw failure.code == 0 ? new IllegalStateException(words) : new PermanentFailure(words);
        }
    }

    @Override
    public List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        Answer answer = ask(member, edits, false, false);
        return edits.stream().map(edit -> readBack(answer, edit)).toList();
    }

    @Override
    public boolean readsBack(SettingDiff edit) {
        return !HIDDEN.matcher(edit.key()).matches()
                && !edit.key().matches(".*\\.\\d+"); // mongod cannot report a single item of a list
    }

    private ReadBack readBack(Answer answer, SettingDiff edit) {
        Setting now = answer.of(edit);
        if (!readsBack(edit) || answer.arbiter()) {
            return ReadBack.unknown(edit);
        }
        String wanted = edit.wanted().orElse(null);
        String actual = now.dynamic() && wanted != null ? now.running() : now.started();
        boolean inEffect = wanted == null ? actual == null : actual != null && same(edit.key(), wanted, actual);
        return ReadBack.of(edit, inEffect, requireNonNullElse(actual, "not set"));
    }

    /** Whether two values of a setting are equal, allowing for mongod rounding sizes in GB to whole megabytes. */
    static boolean same(String key, String wanted, String actual) {
        Double left = Doubles.tryParse(wanted);
        Double right = Doubles.tryParse(actual);
        if (left == null || right == null) {
            return wanted.equalsIgnoreCase(actual);
        }
        return Math.abs(left - right) <= (key.endsWith("GB") ? 1.0 / 1024 : 0);
    }

    private Answer ask(PodExec member, List<SettingDiff> edits, boolean examine, boolean set) {
        ObjectNode values = Payloads.json().createObjectNode();
        edits.forEach(edit -> values.put(edit.key(), edit.wanted().orElse(null)));
        Request request = new Request(Mongosh.address(member.pod()), values, examine, set);
        return mongosh.ask(member.state(), Mongosh.Job.SETTINGS, request, Answer.class);
    }

    @Override
    public boolean reloadsFromFiles() {
        return false;
    }

    @Override
    public String evidence() {
        return "reads the new values back from mongod (arbiters cannot be checked)";
    }
}
