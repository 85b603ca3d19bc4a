package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One server's answer to survey.sh. It holds passwords, and stays in the activity.
 *
 * @param settings by their keys in the file
 */
record Answer(Server server, Fields sections, Map<String, String> settings) {
    static final String QUESTIONS = Scripts.read(Answer.class, "survey.sh");

    static Answer ask(ComponentState state, Pod pod, RedisCli cli) {
        return parse(pod, cli.ask(state, pod, QUESTIONS));
    }

    static Answer parse(Pod pod, String output) {
        Server server = Server.parse(pod, output);
        Fields info = server.info();
        // For a server that does not allow CONFIG.
        Map<String, String> settings = new HashMap<>(Map.of(
                "appendonly", info.text("aof_enabled").equals("1") ? "yes" : "no",
                "maxmemory", String.valueOf(info.number("maxmemory")),
                "maxmemory-policy", info.text("maxmemory_policy")));
        settings.putAll(RedisValues.byKey(server.config()));
        return new Answer(server, Fields.ofSections(output), settings);
    }

    String name() {
        return server.name();
    }

    List<String> directory() {
        return Stream.of(server.config().text("dir"), sections.text("directory").strip())
                .filter(path -> !path.isEmpty())
                .limit(1)
                .toList();
    }

    boolean logsEveryWrite() {
        return server.info().text("aof_enabled").equals("1");
    }

    boolean rewritesLog() {
        return logsEveryWrite()
                && server.info().number("aof_rewrite_in_progress")
                                + server.info().number("aof_rewrite_scheduled")
                        > 0;
    }

    /** Once appendonly is turned on, the file is of no use until a rewrite has put the present keys in it. */
    private boolean writesFirstLog() {
        return rewritesLog() && server.info().number("aof_base_size") == 0;
    }

    Optional<String> unsavedInLog() {
        Fields info = server.info();
        if (writesFirstLog()) {
            return Optional.of("is still writing its first append-only file");
        }
        return info.text("aof_last_write_status").equals("err")
                        || (info.text("aof_last_bgrewrite_status").equals("err") && info.number("aof_base_size") == 0)
                ? Optional.of("cannot write its append-only file")
                : Optional.empty();
    }

    /** Without the append-only file, everything rests on the snapshot that Redis takes when it is told to stop. */
    Optional<String> unsavedAtShutdown() {
        Long grace = server.pod().getSpec().getTerminationGracePeriodSeconds();
        if (!server.config().has("save")) {
            return Optional.of("has appendonly off, and does not tell whether it saves snapshots");
        } else if (server.config().text("save").isEmpty()
                && !List.of(server.config().text("shutdown-on-sigterm").split(" "))
                        .contains("save")) {
            return Optional.of("has neither appendonly nor save turned on");
        } else if (server.config().text("shutdown-on-sigterm").contains("nosave")
                || sections.text("init").strip().matches("(ba|da|a)?sh|.*\\.sh")) {
            return Optional.of(
                    "has only snapshots, and would take none as its pod stops (shutdown-on-sigterm, or a shell that keeps the signal from it)");
        } else if (server.info().text("rdb_last_bgsave_status").equals("err")) {
            return Optional.of("has only snapshots, and the last one failed");
        }
        return grace != null && Math.max(0, server.info().number("rdb_last_bgsave_time_sec")) >= grace
                ? Optional.of("has only snapshots, and one takes longer than its pod's grace period")
                : Optional.empty();
    }

    /** None where ACL LIST is not allowed. */
    Map<String, Login> logins() {
        return Login.of(Reply.parse(sections.text("users")).values().stream()
                .map(line -> Directive.of(line, "ACL LIST", true))
                .toList());
    }

    @Override
    public String toString() {
        return name();
    }
}
