package dev.dbops.engine.sentinel;

import dev.dbops.format.ConfigFile;
import dev.dbops.format.Syntax;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares values as Redis does. CONFIG GET reports sizes in bytes, words in lower case, and flags in its own order. */
final class RedisValues {
    private static final Pattern AMOUNT = Pattern.compile("(\\d+)([kmg]?b?)");
    private static final Map<String, Long> UNITS =
            Map.of("k", 1_000L, "kb", 1L << 10, "m", 1_000_000L, "mb", 1L << 20, "g", 1_000_000_000L, "gb", 1L << 30);
    private static final Pattern FREE_TEXT =
            Pattern.compile(".*(pass|auth|user|file|filename|dir|dirname|ident|template|announce-ip|hostname|socket)");

    private static final String EVENTS = "notify-keyspace-events";
    private static final String ALL_EVENTS = "g$lshzxet";

    /** The notify-keyspace-events flags that the alias "A" does not include, yet CONFIG GET omits whenever it prints "A". */
    private static final String HIDDEN_BY_ALL = "noc";

    private static final String BUFFER_LIMIT = "client-output-buffer-limit";
    private static final ConfigFile EMPTY = ConfigFile.parse(Syntax.REDIS, "");
    private static final Map<String, String> ALIASES =
            Map.of("lua-time-limit", "busy-reply-threshold", "primaryauth", "masterauth", "primaryuser", "masteruser");

    private RedisValues() {}

    /** Returns the keywords that a Redis setting accepts, apart from yes and no. */
    static List<String> choices(String key) {
        return switch (key) {
            case "maxmemory-policy" ->
                words(
                        "noeviction allkeys-lru allkeys-lfu allkeys-random volatile-lru volatile-lfu volatile-random volatile-ttl");
            case "appendfsync" -> List.of("always", "everysec");
            case "loglevel" -> List.of("debug", "verbose", "notice", "warning", "nothing");
            case "repl-diskless-load" -> List.of("disabled", "on-empty-db", "swapdb");
            case "acl-pubsub-default" -> List.of("allchannels", "resetchannels");
            case "oom-score-adj" -> List.of("relative", "absolute");
            case "propagation-error-behavior" -> List.of("ignore", "panic", "panic-on-replicas");
            case "shutdown-on-sigterm", "shutdown-on-sigint" -> List.of("default", "save", "nosave", "now", "force");
            case "tls-auth-clients" -> List.of("optional");
            default -> List.of();
        };
    }

    /** Returns the standard name of a Redis setting that has an alias, such as busy-reply-threshold for lua-time-limit. */
    static String canonical(String key) {
        return ALIASES.getOrDefault(key, key.endsWith("cpulist") ? key.replace('_', '-') : key);
    }

    /** Returns the settings in a CONFIG GET reply, keyed by their {@link #canonical} names. */
    static Map<String, String> byKey(Fields config) {
        Map<String, String> settings = new HashMap<>();
        byName(config).forEach((name, value) -> settings.put(canonical(EMPTY.identify(name)), value));
        return settings;
    }

    /** Returns the settings in a CONFIG GET reply under the names that Redis used, splitting client-output-buffer-limit by client class. */
    static Map<String, String> byName(Fields config) {
        Map<String, String> settings = new HashMap<>(config.byName());
        settings.remove(BUFFER_LIMIT);
        List<String> words = List.of(config.text(BUFFER_LIMIT).split(" ", -1));
        for (int at = 0; at + 3 < words.size(); at += 4) {
            settings.put(BUFFER_LIMIT + " " + words.get(at), String.join(" ", words.subList(at + 1, at + 4)));
        }
        return settings;
    }

    /** Parses a number with an optional size unit, such as "100mb". Returns empty for any other text. */
    static Optional<Long> amount(String value) {
        String number = String.join(" ", words(value));
        return number.matches("\\d{1,18}") ? Optional.of(Long.valueOf(number)) : Optional.empty();
    }

    /** Returns whether CONFIG GET would omit some flags of this notify-keyspace-events value, so that it cannot be fully verified. */
    static boolean partlyHidden(String key, @Nullable String value) {
        return key.equals(EVENTS)
                && value != null
                && hasAll(value)
                && value.chars().anyMatch(flag -> HIDDEN_BY_ALL.indexOf(flag) >= 0);
    }

    static boolean same(String key, String one, String other) {
        if (key.equals(EVENTS)) {
            return events(one).equals(events(other));
        }
        return FREE_TEXT.matcher(key).matches() ? one.equals(other) : words(one).equals(words(other));
    }

    /** Splits a value into lower-case words, and converts sizes to bytes. */
    private static List<String> words(String value) {
        List<String> words = new ArrayList<>();
        for (String word : value.strip().toLowerCase(Locale.ROOT).split("\\s+", -1)) {
            Matcher amount = AMOUNT.matcher(word);
            if (amount.matches()) {
                BigInteger unit = BigInteger.valueOf(UNITS.getOrDefault(amount.group(2), 1L));
                words.add(new BigInteger(amount.group(1)).multiply(unit).toString());
            } else {
                words.add(word);
            }
        }
        return words;
    }

    /** Returns the notify-keyspace-events flags, with the alias "A" expanded. The flag "d" is then ignored, since "A" includes it only from Redis 7. */
    private static Set<Integer> events(String flags) {
        String all = flags.replace("A", ALL_EVENTS);
        String compared = hasAll(flags) ? all.replaceAll("[d" + HIDDEN_BY_ALL + "]", "") : all;
        return compared.chars().boxed().collect(Collectors.toSet());
    }

    private static boolean hasAll(String flags) {
        return flags.contains("A") || ALL_EVENTS.chars().allMatch(flag -> flags.indexOf(flag) >= 0);
    }
}
