package dev.dbops.engine.sentinel;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Name-value pairs from Redis' INFO or a SENTINEL command. Which names exist depends on the version and the role. */
record Fields(Map<String, String> byName) {
    static Fields ofInfo(String text) {
        return ofPairs(text.lines(), ":");
    }

    /** Splits a script's output into named sections, each of which starts with a line such as "@info". */
    static Fields ofSections(String output) {
        return ofPairs(Pattern.compile("(?m)^@").splitAsStream(output), "\n");
    }

    private static Fields ofPairs(Stream<String> entries, String separator) {
        Map<String, String> fields = new HashMap<>();
        entries.map(entry -> entry.split(separator, 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> fields.put(pair[0], pair[1]));
        return new Fields(fields);
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    String text(String name) {
        return byName.getOrDefault(name, "");
    }

    boolean is(String name, String value) {
        return text(name).equals(value);
    }

    long number(String name) {
        return text(name).matches("-?\\d{1,18}") ? Long.parseLong(text(name)) : 0;
    }

    boolean flagged(String flag) {
        return List.of(text("flags").split(",")).contains(flag);
    }

    /** Returns whether Sentinel can reach the instance that this entry of SENTINEL MASTERS, REPLICAS or SENTINELS describes. */
    boolean reachable() {
        // Sentinel clears "disconnected" as soon as it tries to reconnect, so also check for an unanswered ping.
        return !flagged("s_down") && !flagged("disconnected") && number("last-ping-sent") < 1_000;
    }

    /** Returns whether Sentinel cannot reach the instance that this entry describes, or is still waiting for it to answer a ping. */
    boolean unanswered() {
        return !reachable() || number("last-ping-sent") > 0;
    }
}
