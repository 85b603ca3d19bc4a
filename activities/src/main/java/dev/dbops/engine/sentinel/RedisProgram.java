package dev.dbops.engine.sentinel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.spi.Console;
import dev.dbops.spi.Edit;
import dev.dbops.spi.MountedFile;
import dev.dbops.spi.Program;
import dev.dbops.spi.Program.Source;
import dev.dbops.spi.ReadBack;
import dev.dbops.spi.Spelling;
import dev.dbops.spi.Startup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Redis: the file is for the next start, and CONFIG SET for the running server. */
record RedisProgram(RedisCli redis) implements Program {
    private static final ConfigFile EMPTY = ConfigFile.parse(Syntax.REDIS, "");
    private static final String BUFFER_LIMIT = "client-output-buffer-limit";

    /** What CONFIG SET calls immutable or protected. */
    private static final Pattern STATIC = Pattern.compile(
            "aclfile|always-show-logo|\\w+[_-]cpulist|.*-cpulist|cluster-(config-file|port)|databases|disable-thp|enable-.*"
                    + "|io-threads.*|logfile|pidfile|rdbchecksum|set-proc-title|socket-mark-id|supervised|syslog-.*"
                    + "|tcp-backlog|unixsocket.*");

    /** Lines of the file that CONFIG GET knows nothing of. */
    private static final Pattern DIRECTIVE = Pattern.compile("(rename-command|user|loadmodule) .*");

    /** Why each group of settings is refused. */
    private static final Map<String, Set<String>> IMMUTABLE = Map.of(
            "members would start without their data",
            Set.of("dir", "dbfilename", "appendfilename", "appenddirname"),
            "members and Sentinels could lose each other while it changed",
            Set.of("port", "tls-port", "bind", "protected-mode", "requirepass"),
            "Sentinel decides who follows whom",
            Set.of("replicaof", "cluster-enabled"),
            "the container would exit",
            Set.of("daemonize"));

    /** The unknown last line makes the server stop at the end of the file, before it opens or binds anything. */
    private static final String TRY = """
            server=$(command -v redis-server || command -v valkey-server) || exit 0
            { head -c "$1"; echo dbops-end-of-check; } | "$server" - 2>&1 || true
            """;

    /** A setting under the name that this server has for it. */
    private record Live(String name, String value) {}

    @Override
    public Optional<Syntax> recognise(String fileName) {
        return Syntax.ofFile(fileName).filter(syntax -> syntax == Syntax.REDIS && !fileName.contains("sentinel"));
    }

    @Override
    public Source source(Console member, String path) {
        return LoadedFiles.ask(member, redis).source(path);
    }

    @Override
    public List<Edit> examine(Console member, List<Edit> edits) {
        Map<String, Live> live = settings(member);
        List<Startup.Flag> flags = member.startup().get().flags();
        edits.forEach(edit -> check(edit, live.keySet(), flags));
        objection(member, edits, live);
        return edits.stream()
                .map(edit -> {
                    Live now = live.get(edit.key());
                    // Redis cannot be told to return to a default, but a rollback can set what was in force.
                    String builtIn = now != null && edit.before() == null && edit.after() != null ? now.value() : null;
                    if (now == null
                            || edit.after() == null
                            || STATIC.matcher(edit.key()).matches()) {
                        return edit.with(Effect.RESTART, builtIn);
                    }
                    // Started with appendonly turned on, Redis ignores its snapshot and comes up empty.
                    return edit.with(edit.key().equals("appendonly") ? Effect.RELOAD_ONLY : Effect.RELOAD, builtIn);
                })
                .toList();
    }

    private static void check(Edit edit, Set<String> names, List<Startup.Flag> flags) {
        String key = edit.key();
        IMMUTABLE.forEach((reason, keys) -> {
            if (keys.contains(key) && edit.changes()) {
                throw new Refusal(key + " is immutable here: " + reason);
            }
        });
        if (!names.contains(key)
                && !DIRECTIVE.matcher(key).matches()
                && (edit.after() != null || edit.before() == null)) {
            throw new Refusal("Redis has no setting " + key + Spelling.suggestion(key, names));
        }
        for (Startup.Flag flag : flags) {
            if (key.equals(EMPTY.identify(flag.name()))
                    || key.equals(EMPTY.identify(flag.name() + " " + flag.value()))) {
                throw new Refusal("Redis is started with --" + flag.name()
                        + ", which would override the file at the next restart; change it in " + flag.place());
            }
        }
    }

    private static void objection(Console member, List<Edit> edits, Map<String, Live> live) {
        ConfigFile trial = EMPTY;
        for (Edit edit : edits) {
            Live now = live.get(edit.key());
            // Reading the name of a log file creates it.
            if (edit.after() != null && now != null && !edit.key().equals("logfile")) {
                trial = trial.with(now.name(), edit.after());
            }
        }
        String text = trial.text();
        List<String> lines = member.script(TRY, List.of(String.valueOf(text.getBytes(UTF_8).length)), text)
                .lines()
                .toList();
        for (int i = 0; i + 1 < lines.size(); i++) {
            if (lines.get(i).startsWith(">>> '") && !lines.get(i).contains("dbops-end-of-check")) {
                throw new Refusal(
                        "Redis says of " + lines.get(i).substring(5).split("[ ']", 2)[0] + ": " + lines.get(i + 1));
            }
        }
    }

    @Override
    public List<ReadBack> reload(Console member, List<Edit> edits) {
        Map<String, Live> live = settings(member);
        for (Edit edit : edits) {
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
            String words = redis.call(member.site(), member.pod(), "CONFIG", "SET", name[0], value)
                    .error();
            if (words != null) {
                throw new PermanentFailure("on " + member.name() + ", Redis says of " + edit.key() + ": "
                        + Edit.mask(words, List.of(edit)));
            }
        }
        keepCopies(member, edits);
        return read(member, edits);
    }

    private void keepCopies(Console member, List<Edit> edits) {
        LoadedFiles loaded = LoadedFiles.ask(member, redis);
        for (MountedFile mounted : member.files()) {
            List<Edit> own = edits.stream()
                    .filter(edit -> mounted.ref().equals(edit.file()))
                    .toList();
            if (!own.isEmpty()) {
                loaded.toKeep(mounted.path()).forEach(copy -> LoadedFiles.keep(member, redis, copy, own));
            }
        }
    }

    @Override
    public List<ReadBack> read(Console member, List<Edit> edits) {
        Map<String, Live> live = settings(member);
        return edits.stream()
                .map(edit -> {
                    Live now = live.get(edit.key());
                    if (now == null || edit.wanted().isEmpty()) {
                        return ReadBack.unknown(edit);
                    }
                    boolean same = RedisValues.same(edit.key(), edit.wanted().get(), now.value());
                    return same && !readsBack(edit) ? ReadBack.unknown(edit) : ReadBack.of(edit, same, now.value());
                })
                .toList();
    }

    @Override
    public boolean readsBack(Edit edit) {
        return edit.wanted().isPresent()
                && !DIRECTIVE.matcher(edit.key()).matches()
                && !RedisValues.partlyHidden(edit.key(), edit.before())
                && !RedisValues.partlyHidden(edit.key(), edit.after());
    }

    /** Every setting, under the identity that it has in the file. */
    private Map<String, Live> settings(Console member) {
        Reply reply = redis.call(member.site(), member.pod(), "CONFIG", "GET", "*");
        if (reply.error() != null) {
            throw new Refusal("Redis on " + member.name()
                    + " does not allow CONFIG GET, so no setting could be read back: " + reply.error());
        }
        List<String> items = reply.values();
        Map<String, Live> settings = new HashMap<>();
        for (int i = 0; i + 1 < items.size(); i += 2) {
            if (!items.get(i).equals(BUFFER_LIMIT)) {
                settings.put(EMPTY.identify(items.get(i)), new Live(items.get(i), items.get(i + 1)));
                continue;
            }
            List<String> words = List.of(items.get(i + 1).split(" ", -1));
            for (int at = 0; at + 3 < words.size(); at += 4) {
                String name = BUFFER_LIMIT + " " + words.get(at);
                settings.put(EMPTY.identify(name), new Live(name, String.join(" ", words.subList(at + 1, at + 4))));
            }
        }
        return settings;
    }

    @Override
    public String evidence() {
        return "reads the new values back from Redis";
    }
}
