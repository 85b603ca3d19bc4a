package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.ChartValues;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.configuration.StartCommand;
import dev.dbops.failure.Refusal;
import dev.dbops.failure.Spelling;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.SettingsDriver.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Changes Redis' settings: in the file for the next start, and with CONFIG SET for the running server. */
record RedisSettings(RedisCli redis) implements SettingsDriver {
    private static final ConfigFile EMPTY = ConfigFile.parse(Syntax.REDIS, "");

    /** Settings that CONFIG SET rejects as immutable or protected. */
    private static final Pattern STATIC = Pattern.compile(
            "aclfile|always-show-logo|\\w+[_-]cpulist|.*-cpulist|cluster-(config-file|port)|databases|disable-thp|enable-.*"
                    + "|io-threads.*|logfile|pidfile|rdbchecksum|set-proc-title|socket-mark-id|supervised|syslog-.*"
                    + "|tcp-backlog|unixsocket.*");

    /** Matches the redis.conf directives that CONFIG GET does not report. */
    private static final Pattern DIRECTIVE = Pattern.compile("(rename-command|user|loadmodule) .*");

    private static final Pattern RENAMES_NEEDED_COMMAND = Pattern.compile(
            "(?i)rename-command (replicaof|slaveof|config|client|info|ping|auth|multi|exec|publish|subscribe|psync|replconf)");

    /** The Redis settings that dbops refuses to change (as regexes), each with the reason to show the user. */
    private static final Map<String, String> IMMUTABLE = Map.of(
            "dir|dbfilename|appendfilename|appenddirname", "members would start without their data",
            "port|tls-port|bind|protected-mode|requirepass|masterauth|masteruser|primaryauth|primaryuser",
                    "clients, replicas and Sentinels could lose contact during the change",
            "replicaof|cluster-enabled", "it decides which member is the primary",
            "daemonize", "the container would exit");

    /** A setting's current value in Redis, and the name that this Redis version uses for the setting. */
    private record Live(String name, String value) {}

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(syntax -> syntax == Syntax.REDIS && !fileName.contains("sentinel"));
    }

    @Override
    public Source source(PodExec member, String path) {
        return LoadedFiles.ask(member, redis).source(path);
    }

    @Override
    public List<SettingDiff> examine(PodExec member, List<SettingDiff> edits) {
        Map<String, Live> live = settings(member);
        edits.forEach(edit -> check(member, edit, live.keySet()));
        if (member.state().replicas() > 1) {
            edits.forEach(RedisSettings::requireFailoverWorks);
        }
        return edits.stream()
                .map(edit -> {
                    Live now = live.get(edit.key());
                    // No Redis command resets a setting to its default, so save the running value for a rollback.
                    String builtIn = now != null && edit.before() == null && edit.after() != null ? now.value() : null;
                    if (now == null
                            || edit.after() == null
                            || STATIC.matcher(edit.key()).matches()) {
                        return edit.with(Effect.RESTART, builtIn);
                    }
                    // Change appendonly with CONFIG SET, never by a restart: Redis started with appendonly yes ignores
                    // its RDB file, and would lose the data.
                    return edit.with(edit.key().equals("appendonly") ? Effect.RELOAD_ONLY : Effect.RELOAD, builtIn);
                })
                .toList();
    }

    private static void requireFailoverWorks(SettingDiff edit) {
        if (!edit.changes() || edit.after() == null) {
            return;
        }
        if (edit.key().equals("replica-priority") && RedisValues.same(edit.key(), edit.after(), "0")) {
            throw new Refusal(
                    "with replica-priority 0 on every member, Sentinel could never fail over; choose a higher value");
        }
        if (RENAMES_NEEDED_COMMAND.matcher(edit.key()).matches()) {
            throw new Refusal(
                    edit.key()
                            + " would take away a command that replication, Sentinel or dbops needs; restrict it with an ACL instead");
        }
    }

    private static void check(PodExec member, SettingDiff edit, Set<String> names) {
        String key = edit.key();
        edit.requireMutable(key, IMMUTABLE);
        if (!names.contains(key)
                && !DIRECTIVE.matcher(key).matches()
                && (edit.after() != null || edit.before() == null)) {
            throw new Refusal("Redis has no setting " + key + Spelling.suggestion(key, names));
        }
        for (StartCommand.Flag flag : member.startup().get().flags()) {
            if (key.equals(EMPTY.identify(flag.name()))
                    || key.equals(EMPTY.identify(flag.name() + " " + flag.value()))) {
                throw new Refusal("Redis is started with --" + flag.name()
                        + ", which would override the file at the next restart; change it in " + flag.place()
                        + ChartValues.ofWorkload(member.state(), "extraFlags"));
            }
        }
    }

    @Override
    public List<String> choices(String key) {
        return RedisValues.choices(key);
    }

    @Override
    public void parse(PodExec member, List<FileDiff> files, List<SettingDiff> edits) {
        new DraftCheck(member, redis).parse(files, edits);
    }

    @Override
    public List<Hazard> hazards(PodExec member, List<SettingDiff> edits) {
        return new DraftCheck(member, redis).hazards(edits);
    }

    /** Tests a login and a write with SET XX on a key that does not exist, which changes nothing. A replica's READONLY error counts as success. */
    @Override
    public Optional<AccessFailure> tryLoginAndWrite(PodExec member) {
        PodShell.Result result =
                redis.attempt(member.state(), member.pod(), RedisCli.send("SET", "dbops:write-probe", "1", "XX"));
        if (!result.succeeded()) {
            return Optional.of(AccessFailure.ofLogin(RedisCli.loginError(result)));
        }
        Reply reply = Reply.parse(result.output());
        return Optional.ofNullable(reply.error())
                .filter(error -> !error.matches("(?s)(READONLY|MASTERDOWN).*"))
                .map(error -> AccessFailure.ofWrite(reply.safeError()));
    }

    @Override
    public List<ReadBack> reload(PodExec member, List<SettingDiff> edits) {
        Map<String, Live> live = settings(member);
        for (SettingDiff edit : edits) {
            Live now = live.get(edit.key());
            String wanted = edit.wanted().orElse(null);
            if (now == null
                    || wanted == null
                    || STATIC.matcher(edit.key()).matches()
                    || (readsBack(edit) && RedisValues.same(edit.key(), wanted, now.value()))) {
                continue;
            }
            String[] name = now.name().split(" ", 2);
            String value = name.length == 2 ? name[1] + " " + wanted : wanted;
            redis.call(member.state(), member.pod(), "CONFIG", "SET", name[0], value)
                    .orFail("on " + member.name() + ", Redis rejected " + edit.key());
        }
        keepCopies(member, edits);
        return read(member, edits);
    }

    private void keepCopies(PodExec member, List<SettingDiff> edits) {
        LoadedFiles loaded = LoadedFiles.ask(member, redis);
        for (MountedFile mounted : member.files()) {
            List<SettingDiff> own = edits.stream()
                    .filter(edit -> mounted.ref().equals(edit.file()))
                    .toList();
            if (!own.isEmpty()) {
                loaded.toKeep(mounted.path()).forEach(copy -> LoadedFiles.keep(member, redis, copy, own));
            }
        }
    }

    @Override
    public List<ReadBack> read(PodExec member, List<SettingDiff> edits) {
        Map<String, Live> live = settings(member);
        return edits.stream().map(edit -> read(member, edit, live)).toList();
    }

    private ReadBack read(PodExec member, SettingDiff edit, Map<String, Live> live) {
        Live now = live.get(edit.key());
        if (now == null || edit.wanted().isEmpty()) {
            return ReadBack.unknown(edit);
        }
        boolean same = RedisValues.same(edit.key(), edit.wanted().get(), now.value());
        if (same
                && edit.key().equals("appendonly")
                && ServerDetails.ask(member.state(), member.pod(), redis).rewritingAof()) {
            return new ReadBack(edit, ReadBack.State.DIFFERS, "appendonly is yes, but its file is still being written");
        }
        return same && !readsBack(edit) ? ReadBack.unknown(edit) : ReadBack.of(edit, same, now.value());
    }

    @Override
    public boolean readsBack(SettingDiff edit) {
        return edit.wanted().isPresent()
                && !DIRECTIVE.matcher(edit.key()).matches()
                && !RedisValues.partlyHidden(edit.key(), edit.before())
                && !RedisValues.partlyHidden(edit.key(), edit.after());
    }

    /** Returns all of Redis' current settings from CONFIG GET, keyed by their names in redis.conf. */
    private Map<String, Live> settings(PodExec member) {
        Reply reply = redis.call(member.state(), member.pod(), "CONFIG", "GET", "*");
        if (reply.error() != null) {
            throw new Refusal("Redis on " + member.name()
                    + " does not allow CONFIG GET, which dbops needs to verify a settings change: "
                    + reply.safeError());
        }
        Map<String, Live> settings = new HashMap<>();
        reply.records()
                .forEach(all -> RedisValues.byName(all)
                        .forEach((name, value) -> settings.put(EMPTY.identify(name), new Live(name, value))));
        return settings;
    }

    @Override
    public boolean reloadsFromFiles() {
        return false;
    }

    @Override
    public String evidence() {
        return "reads the new values back from Redis";
    }
}
