package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Redis' default settings. No command reports them, so they are read from a temporary server started with no configuration. */
final class Defaults {
    /** The defaults of the Redis settings that affect data. They are the same in every Redis version. */
    static final Map<String, String> KNOWN = Map.of(
            "appendonly", "no",
            "appendfilename", "appendonly.aof",
            "appenddirname", "appendonlydir",
            "dbfilename", "dump.rdb",
            "databases", "16",
            "maxmemory", "0",
            "maxmemory-policy", "noeviction",
            "min-replicas-to-write", "0",
            "requirepass", "",
            "save", "3600 1 300 100 60 10000");

    private static final String SCRIPT = Scripts.read(Defaults.class, "defaults.sh");
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final Map<String, Map<String, String>> BY_BUILD = new ConcurrentHashMap<>();

    private Defaults() {}

    /** Returns Redis' default settings: a short built-in list or, if anyone has run CONFIG SET, the full list from a temporary server (cached per build). */
    static Map<String, String> of(ComponentState state, RedisCli cli, Server server) {
        String build = server.info().text("redis_build_id");
        if (!server.hasRun("config", "set") || build.isEmpty()) {
            return KNOWN;
        } else if (!BY_BUILD.containsKey(build)) {
            String script = "program=" + server.program() + "\n" + SCRIPT;
            PodShell.Result trial = cli.run(state, server.pod(), "defaults", script, LIMIT);
            if (trial.succeeded()) {
                Reply.parse(trial.output()).records().stream()
                        .findFirst()
                        .ifPresent(settings -> BY_BUILD.put(build, RedisValues.byKey(settings)));
            }
        }
        return BY_BUILD.getOrDefault(build, KNOWN);
    }
}
