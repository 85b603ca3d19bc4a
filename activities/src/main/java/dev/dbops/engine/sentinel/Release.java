package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A release series of Redis or Valkey. A server reads its own RDB version and earlier ones. The append-only file and a replica's
 * full sync use the RDB format too.
 */
record Release(boolean valkey, Series series) {
    private static final Pattern PRINTED = Pattern.compile("(?m)^(Redis server|Valkey server|Server) v=(\\S+)");

    /** Maps a Redis release to the RDB format version that it introduced. */
    private static final NavigableMap<Series, Integer> REDIS = new TreeMap<>(Map.of(
            new Series(0, 0), 8,
            new Series(5, 0), 9,
            new Series(7, 0), 10,
            new Series(7, 2), 11,
            new Series(7, 4), 12,
            new Series(8, 6), 13));

    private static final NavigableMap<Series, Integer> VALKEY =
            new TreeMap<>(Map.of(new Series(7, 2), 11, new Series(9, 0), 80));

    /** The last RDB version that Redis and Valkey share. */
    private static final int SHARED_FORMAT = 11;

    /** Reads the release from INFO. valkey_version is checked first, because Valkey also reports a redis_version, fixed at 7.2.4. */
    static Optional<Release> of(Fields info) {
        boolean valkey = info.has("valkey_version");
        return Series.of(info.text(valkey ? "valkey_version" : "redis_version"))
                .map(series -> new Release(valkey, series));
    }

    /** Parses the output of redis-server --version or valkey-server --version. */
    static Optional<Release> printed(String text) {
        Matcher line = PRINTED.matcher(text);
        Optional<Series> version = line.find() ? Series.of(line.group(2)) : Optional.empty();
        return version.map(series -> new Release(!line.group(1).startsWith("Redis"), series));
    }

    static Optional<Release> newest(List<Server> servers) {
        return servers.stream()
                .flatMap(server -> of(server.info()).stream())
                .max(Comparator.comparingInt(Release::format).thenComparing(Release::series));
    }

    Versions opens() {
        String why = this + " writes RDB version " + format() + ", which earlier ones cannot read";
        return new Versions(formatEntry().getKey(), null, why, series);
    }

    boolean reads(Release writer) {
        return format() >= writer.format() && (valkey == writer.valkey() || writer.format() <= SHARED_FORMAT);
    }

    int format() {
        return formatEntry().getValue();
    }

    private Map.Entry<Series, Integer> formatEntry() {
        NavigableMap<Series, Integer> formats = valkey ? VALKEY : REDIS;
        return Optional.ofNullable(formats.floorEntry(series)).orElseGet(formats::firstEntry);
    }

    @Override
    public String toString() {
        return (valkey ? "Valkey " : "Redis ") + series;
    }
}
