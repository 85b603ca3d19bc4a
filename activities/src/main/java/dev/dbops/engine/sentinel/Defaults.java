package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The value of a setting that no file and no flag gives. Redis cannot be asked for it, but a server with no settings can. */
final class Defaults {
    /** Those on which the data depends. Every version has had them. */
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

    /** A server that has never had a CONFIG SET needs no trial, and a worker tries each build once. */
    static Map<String, String> of(ComponentState state, RedisCli cli, Server server) {
        String build = server.info().text("redis_build_id");
        if (!server.hasRun("config", "set") || build.isEmpty()) {
            return KNOWN;
        } else if (!BY_BUILD.containsKey(build)) {
            String program = server.info().has("valkey_version") ? "valkey-server" : "redis-server";
            PodShell.Result trial =
                    cli.run(state, server.pod(), "defaults", "program=" + program + "\n" + SCRIPT, LIMIT);
            if (trial.succeeded()) {
                Reply.parse(trial.output()).records().stream()
                        .findFirst()
                        .ifPresent(settings -> BY_BUILD.put(build, RedisValues.byKey(settings)));
            }
        }
        return BY_BUILD.getOrDefault(build, KNOWN);
    }
}
