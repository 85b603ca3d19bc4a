package dev.dbops.engine.sentinel;

import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One Redis server's INFO counters, recorded so that a later check can detect data loss. Do not rename the keys in {@code values}: they are persisted. */
record Dataset(String member, Fields values) {
    static final String SCRIPT = Scripts.read(Dataset.class, "dataset.sh");

    private static final List<String> KEPT = List.of(
            "run_id",
            "role",
            "master_link_status",
            "master_replid",
            "master_replid2",
            "master_repl_offset",
            "second_repl_offset",
            "aof_enabled",
            "aof_current_size",
            "aof_base_size",
            "rdb_changes_since_last_save",
            "rdb_last_load_keys_loaded",
            "rdb_last_load_keys_expired",
            "evicted_keys",
            "expired_keys",
            "maxmemory",
            "maxmemory_policy");

    /** Matches the INFO commandstats entries of Redis commands that may remove a key. Deliberately broad, to cover modules' commands too. */
    private static final Pattern REMOVES = Pattern.compile(
            "cmdstat_[^|]*(del|unlink|flush|pop|rem|trim|move|rename|expire|getex|store|migrate|drop|sort|bitop|hsetex).*");

    /** Reads the counters of each Redis pod, skipping pods that do not respond or are still loading their data. */
    static List<Dataset> ask(ComponentState state, List<Pod> pods, RedisCli cli) {
        return Probes.onEach(pods, pod -> parse(Pods.name(pod), cli.ask(state, pod, SCRIPT)));
    }

    static Optional<Dataset> parse(String member, String output) {
        Fields sections = Fields.ofSections(output);
        Fields info = Fields.ofInfo(sections.text("info"));
        // Keyspace is the last section of INFO, so output without it was cut short.
        if (!sections.text("info").contains("# Keyspace") || info.number("loading") != 0) {
            return Optional.empty();
        }
        Map<String, String> values =
                new TreeMap<>(Fields.ofInfo(sections.text("files")).byName());
        KEPT.stream().filter(info::has).forEach(name -> values.put(name, info.text(name)));
        Capacity.Keyspace keyspace = Capacity.Keyspace.of(info);
        values.put("keys", String.valueOf(keyspace.keys()));
        values.put("keys_without_ttl", String.valueOf(keyspace.keys() - keyspace.expiring()));
        values.put("memory", String.valueOf(Server.memoryInUse(info)));
        values.put("removes", String.valueOf(removesKeys(info)));
        values.put("copied", String.valueOf(hasCopied(info)));
        boolean rewritten =
                info.number("aof_last_rewrite_time_sec") >= 0 || info.number("aof_rewrite_in_progress") != 0;
        values.put("aof_rewritten", String.valueOf(rewritten));
        return Optional.of(new Dataset(member, new Fields(values)));
    }

    static Dataset of(DataPosition position) {
        return new Dataset(position.member(), new Fields(position.values()));
    }

    /** Converts the counters to a DataPosition. Its database identifier is left empty, since Redis has no stable one: the replication ID changes on promotion. */
    DataPosition position() {
        return new DataPosition(member, "", values.byName());
    }

    boolean isPrimary() {
        return text("role").equals("master");
    }

    boolean follows(Dataset primary) {
        return text("master_link_status").equals("up") && replicationId().equals(primary.replicationId());
    }

    boolean sameProcessAs(Dataset earlier) {
        return text("run_id").equals(earlier.text("run_id"));
    }

    String replicationId() {
        return text("master_replid");
    }

    long offset() {
        return number("master_repl_offset");
    }

    long keys() {
        return number("keys");
    }

    long keysWithoutTtl() {
        return number("keys_without_ttl");
    }

    boolean aofEnabled() {
        return text("aof_enabled").equals("1");
    }

    /** Returns whether this Redis process has synced from another server, in which case its data did not come from its own files. */
    boolean copied() {
        return values.is("copied", "true");
    }

    /** Returns whether any client has run a command that can remove a key since this Redis process started. */
    boolean removes() {
        return values.is("removes", "true");
    }

    String text(String name) {
        return values.text(name);
    }

    long number(String name) {
        return values.number(name);
    }

    private static boolean removesKeys(Fields info) {
        return info.byName().entrySet().stream()
                .anyMatch(field -> REMOVES.matcher(field.getKey()).matches()
                        && !field.getValue().startsWith("calls=0,"));
    }

    /** Returns whether the server has synced from a primary since it started. Before Redis 7, the only sign is a non-zero master_replid2. */
    private static boolean hasCopied(Fields info) {
        return info.has("total_net_repl_input_bytes")
                ? info.number("total_net_repl_input_bytes") > 0
                : !info.text("master_replid2").matches("0*");
    }
}
