package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One Redis server's INFO and configuration.
 *
 * @param config the settings that could be read; CONFIG may be disabled
 * @param error why it did not respond, or null if it did
 */
record Server(Pod pod, Fields info, Fields config, @Nullable String error) {
    static final String SCRIPT = """
            echo @info; call 127.0.0.1 "$port" INFO
            echo @config; printf 'CONFIG GET %s\\n' save dir replica-announce-ip replica-announce-port | call 127.0.0.1 "$port" --csv
            """;

    static Server ask(ComponentState state, Pod pod, RedisCli cli) {
        return parse(pod, cli.ask(state, pod, SCRIPT));
    }

    static Server unresponsive(Pod pod, String why) {
        return new Server(pod, new Fields(Map.of()), new Fields(Map.of()), why);
    }

    static Server parse(Pod pod, String output) {
        Fields sections = Fields.ofSections(output);
        Fields info = Fields.ofInfo(sections.text("info"));
        Map<String, String> config = new HashMap<>();
        for (String line : sections.text("config").lines().toList()) {
            Reply.parse(line).records().forEach(setting -> config.putAll(setting.byName()));
        }
        return new Server(
                pod,
                info,
                new Fields(config),
                info.text("role").isEmpty() ? "Redis' INFO reply has no role field" : null);
    }

    static long memoryInUse(Fields info) {
        return info.number("used_memory") - info.number("mem_not_counted_for_evict");
    }

    String name() {
        return Pods.name(pod);
    }

    /** Returns whether Redis may have run the subcommand since it started. Before Redis 7, INFO counts only whole commands, such as CONFIG. */
    boolean hasRun(String command, String subcommand) {
        return info.has("cmdstat_" + command + "|" + subcommand) || info.has("cmdstat_" + command);
    }

    String runId() {
        return info.text("run_id");
    }

    boolean responds() {
        return error == null;
    }

    boolean linkUp() {
        return info.is("master_link_status", "up");
    }

    String program() {
        return info.has("valkey_version") ? "valkey-server" : "redis-server";
    }

    Capacity capacity() {
        return new Capacity(
                memoryInUse(info), Capacity.Keyspace.of(info), info.number("maxmemory"), info.text("maxmemory_policy"));
    }

    boolean isPrimary() {
        return info.text("role").equals("master");
    }

    /** Returns how many replicas must be connected for this server to take writes as primary. */
    long replicasToWrite() {
        return config.number("min-replicas-max-lag") == 0 ? 0 : config.number("min-replicas-to-write");
    }

    /** Returns why this replica is not replicating, or empty if it is. */
    Optional<String> syncProblem() {
        if (info.number("master_sync_in_progress") != 0 || info.number("loading") != 0) {
            return Optional.of("is still in its first sync");
        }
        return linkUp()
                ? Optional.empty()
                : Optional.of("has not finished its first sync, or has lost its link to the primary");
    }

    long priority() {
        return info.number("slave_priority");
    }

    /** Returns the server's replica-announce-ip, or an empty string if that is not set. */
    String announced() {
        return config.text("replica-announce-ip");
    }

    /** Returns the address that replicas use to connect to this Redis server. */
    String host() {
        return announced().isEmpty() ? pod.getStatus().getPodIP() : announced();
    }

    String port() {
        return usesOwnPort() ? info.text("tcp_port") : config.text("replica-announce-port");
    }

    boolean announcesAnotherAddress() {
        return !announced().isEmpty() && !isPod(announced());
    }

    /** Returns whether the host name or IP identifies this server. An address that several servers share, as with NodePorts, does not match. */
    boolean isAt(String host) {
        return isPod(host) || (!host.isEmpty() && host.equals(announced()) && usesOwnPort());
    }

    private boolean usesOwnPort() {
        long port = config.number("replica-announce-port");
        return port == 0 || port == info.number("tcp_port");
    }

    private boolean isPod(String host) {
        return host.equals(pod.getStatus().getPodIP()) || (host + ".").startsWith(name() + ".");
    }

    /** Returns whether an entry of SENTINEL MASTERS or SENTINEL REPLICAS describes this Redis server. */
    boolean matches(Fields record) {
        return (!runId().isEmpty() && runId().equals(record.text("runid"))) || isAt(record.text("ip"));
    }

    Optional<String> volatileData(Container container) {
        if (info.text("aof_enabled").equals("0") && "".equals(config.byName().get("save"))) {
            return Optional.of(name() + " has neither appendonly nor save turned on");
        }
        Optional<String> directory = Optional.ofNullable(config.byName().get("dir"));
        return !responds() || Storage.outlivesPod(pod, container, directory)
                ? Optional.empty()
                : Optional.of(name() + " does not keep its data files on a persistent volume");
    }
}
