package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * One server's counters at one moment: INFO's own fields, and a few that are worked out from them. They are stored, so
 * the names must not change.
 */
record Dataset(String member, Fields values) {
    static final String QUESTIONS = Scripts.read(Dataset.class, "dataset.sh");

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

    /** Commands after which a key may be gone. It errs towards too many, and covers the modules' by their names. */
    private static final Pattern REMOVES = Pattern.compile(
            "cmdstat_[^|]*(del|unlink|flush|pop|rem|trim|move|rename|expire|getex|store|migrate|drop|sort|bitop|hsetex).*");

    /** Those of the members that answer, and have loaded their data. */
    static List<Dataset> ask(ComponentState state, List<Pod> pods, RedisCli cli) {
        return Parallel.map(pods, pod -> {
                    try {
                        return parse(Pods.name(pod), cli.ask(state, pod, QUESTIONS));
                    } catch (RuntimeException fault) {
                        Faults.rethrowIfFatal(fault);
                        return Optional.<Dataset>empty();
                    }
                })
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    static Optional<Dataset> parse(String member, String output) {
        Fields sections = Fields.ofSections(output);
        Fields info = Fields.ofInfo(sections.text("info"));
        // The keyspace comes last, so an answer that has it is whole.
        if (!sections.text("info").contains("# Keyspace") || info.number("loading") != 0) {
            return Optional.empty();
        }
        Map<String, String> values =
                new TreeMap<>(Fields.ofInfo(sections.text("files")).byName());
        KEPT.stream().filter(info::has).forEach(name -> values.put(name, info.text(name)));
        Keyspace keyspace = Keyspace.of(info);
        values.put("keys", String.valueOf(keyspace.keys()));
        values.put("keys_without_ttl", String.valueOf(keyspace.keys() - keyspace.expiring()));
        values.put("memory", String.valueOf(Server.memoryInUse(info)));
        values.put("removes", String.valueOf(removesKeys(info)));
        values.put("copied", String.valueOf(hasCopied(info)));
        values.put(
                "aof_rewritten",
                String.valueOf(
                        info.number("aof_last_rewrite_time_sec") >= 0 || info.number("aof_rewrite_in_progress") != 0));
        return Optional.of(new Dataset(member, new Fields(values)));
    }

    static Dataset of(DataPosition position) {
        return new Dataset(position.member(), new Fields(position.values()));
    }

    /** Redis has no identity: a replication id ends with a promotion, and with a start from the append-only file. */
    DataPosition position() {
        return new DataPosition(member, "", values.byName());
    }

    boolean leads() {
        return text("role").equals("master");
    }

    boolean follows(Dataset primary) {
        return text("master_link_status").equals("up") && history().equals(primary.history());
    }

    boolean sameProcessAs(Dataset earlier) {
        return text("run_id").equals(earlier.text("run_id"));
    }

    String history() {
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

    boolean logsWrites() {
        return text("aof_enabled").equals("1");
    }

    /** Whether this process has had data from another server, so that its own files say nothing of what it has. */
    boolean copied() {
        return is("copied");
    }

    /** Whether clients of this process have ever run a command that can remove a key. */
    boolean removes() {
        return is("removes");
    }

    boolean is(String name) {
        return text(name).equals("true");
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

    /** Before Redis 7 only a former history hints at it. */
    private static boolean hasCopied(Fields info) {
        return info.has("total_net_repl_input_bytes")
                ? info.number("total_net_repl_input_bytes") > 0
                : !info.text("master_replid2").matches("0*");
    }
}
