package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Lifecycle;
import io.fabric8.kubernetes.api.model.LifecycleHandler;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One Redis server's full configuration and ACLs. It holds passwords, so it must never be returned to Temporal.
 *
 * @param settings keyed by their names in redis.conf
 */
record ServerDetails(Server server, Fields sections, Map<String, String> settings) {
    static final String SCRIPT = Scripts.read(ServerDetails.class, "survey.sh");

    static ServerDetails ask(ComponentState state, Pod pod, RedisCli cli) {
        return parse(pod, cli.ask(state, pod, SCRIPT));
    }

    static ServerDetails parse(Pod pod, String output) {
        Server server = Server.parse(pod, output);
        Fields info = server.info();
        // Start with the settings that INFO reports, in case the CONFIG command is disabled.
        Map<String, String> settings = new HashMap<>(Map.of(
                "appendonly", info.text("aof_enabled").equals("1") ? "yes" : "no",
                "maxmemory", String.valueOf(info.number("maxmemory")),
                "maxmemory-policy", info.text("maxmemory_policy")));
        settings.putAll(RedisValues.byKey(server.config()));
        return new ServerDetails(server, Fields.ofSections(output), settings);
    }

    String name() {
        return server.name();
    }

    List<String> directory() {
        String configured = server.config().text("dir");
        String path = configured.isEmpty() ? sections.text("directory").strip() : configured;
        return path.isEmpty() ? List.of() : List.of(path);
    }

    boolean aofEnabled() {
        return server.info().text("aof_enabled").equals("1");
    }

    boolean rewritingAof() {
        Fields info = server.info();
        return aofEnabled() && info.number("aof_rewrite_in_progress") + info.number("aof_rewrite_scheduled") > 0;
    }

    /** Returns the reason that the append-only file is incomplete, if it is: a write has failed, or the first rewrite has not finished. */
    Optional<String> aofProblem() {
        Fields info = server.info();
        boolean noBase = info.number("aof_base_size") == 0;
        if (rewritingAof() && noBase) {
            return Optional.of("is still writing its first append-only file");
        }
        boolean failed =
                info.is("aof_last_write_status", "err") || (noBase && info.is("aof_last_bgrewrite_status", "err"));
        return failed ? Optional.of("cannot write its append-only file") : Optional.empty();
    }

    /** Returns the reason that Redis would not save an RDB snapshot at shutdown, if any. With appendonly off, a restart would then lose data. */
    Optional<String> snapshotProblem() {
        Fields config = server.config();
        String onSigterm = config.text("shutdown-on-sigterm");
        Long grace = server.pod().getSpec().getTerminationGracePeriodSeconds();
        if (!config.has("save")) {
            return Optional.of("has appendonly off, and its save setting could not be read");
        } else if (config.text("save").isEmpty()
                && !List.of(onSigterm.split(" ")).contains("save")) {
            return Optional.of("has neither appendonly nor save turned on");
        } else if (onSigterm.contains("nosave")
                || sections.text("init").strip().matches("(ba|da|a)?sh|.*\\.sh|pause")) {
            return Optional.of(
                    "has only snapshots, and would take none as its pod stops (shutdown-on-sigterm, or a shell that does not forward SIGTERM)");
        } else if (server.pod().getSpec().getContainers().stream()
                .map(Container::getLifecycle)
                .anyMatch(ServerDetails::skipsSnapshot)) {
            return Optional.of("has only snapshots, and its preStop hook stops it without a last one");
        } else if (server.info().text("rdb_last_bgsave_status").equals("err")) {
            return Optional.of(
                    "has only snapshots, and the last one failed (appendonly is off, and BGSAVE reported an error)");
        }
        return grace != null && Math.max(0, server.info().number("rdb_last_bgsave_time_sec")) >= grace
                ? Optional.of(
                        "has only snapshots, and one takes longer than its pod's grace period (terminationGracePeriodSeconds)")
                : Optional.empty();
    }

    private static boolean skipsSnapshot(@Nullable Lifecycle hooks) {
        return Optional.ofNullable(hooks)
                .map(Lifecycle::getPreStop)
                .map(LifecycleHandler::getExec)
                .filter(exec -> String.join(" ", exec.getCommand()).matches("(?is).*(nosave|kill\\s+-(9|kill)).*"))
                .isPresent();
    }

    /** Returns the credentials of each ACL user, or an empty map if Redis refused ACL LIST. */
    Map<String, Login> logins() {
        return Login.of(users());
    }

    /** Returns the ACL users that may do less on the other server. Redis versions print the same rules differently, so those are not compared. */
    List<String> usersRestrictedOn(ServerDetails other) {
        boolean comparable = other.server()
                .info()
                .text("redis_build_id")
                .equals(server.info().text("redis_build_id"));
        return comparable ? Permissions.reduced(Permissions.of(users()), Permissions.of(other.users())) : List.of();
    }

    private List<Directive> users() {
        return Reply.parse(sections.text("users")).values().stream()
                .map(line -> Directive.of(line, "ACL LIST", true))
                .toList();
    }

    @Override
    public String toString() {
        return name();
    }
}
