package dev.dbops.engine.sentinel;

import static dev.dbops.cluster.HazardCode.BLOCKS_WRITES;
import static dev.dbops.cluster.HazardCode.DATA_LOSS;

import dev.dbops.cluster.Hazard;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Redis server's data size and memory limit, used to check whether the data would fit under other settings.
 *
 * @param memory the bytes that count against maxmemory
 */
record Capacity(long memory, Keyspace keyspace, long limit, String policy) {

    /**
     * Returns a hazard if Redis would lose keys or refuse writes with the changed settings. A cache that already evicts is not a hazard.
     *
     * @param who the start of the message, such as "redis-0 would start with"
     */
    Optional<Hazard> under(Map<String, String> changed, String who, String remedy) {
        long databases =
                RedisValues.amount(changed.getOrDefault("databases", "")).orElse(Long.MAX_VALUE);
        if (databases < keyspace.databases()) {
            return Optional.of(DATA_LOSS.of(
                    who + " databases " + databases + ", and could not load the keys of database "
                            + (keyspace.databases() - 1),
                    remedy));
        }
        long nextLimit =
                RedisValues.amount(changed.getOrDefault("maxmemory", "")).orElse(limit);
        String nextPolicy = changed.getOrDefault("maxmemory-policy", policy);
        boolean tighter = limit == 0 || nextLimit < limit || evicts(nextPolicy) != evicts(policy);
        if (nextLimit == 0 || memory <= nextLimit || !tighter) {
            return Optional.empty();
        }
        String what = who + " maxmemory " + nextLimit + ", and the data takes " + memory + " bytes, so ";
        return evicts(nextPolicy)
                ? Optional.of(DATA_LOSS.of(what + "keys would be evicted", remedy))
                : Optional.of(BLOCKS_WRITES.of(what + "writes would be refused", remedy));
    }

    private boolean evicts(String name) {
        return name.matches("(?i)allkeys-.*") || (name.matches("(?i)volatile-.*") && keyspace.expiring() > 0);
    }

    /** Totals from Redis' INFO keyspace: all keys, the keys with a TTL, and the highest database number in use plus one. */
    record Keyspace(long keys, long expiring, int databases) {
        private static final Pattern LINE = Pattern.compile("db(\\d{1,9}):keys=(\\d{1,18}),expires=(\\d{1,18})");

        static Keyspace of(Fields info) {
            long keys = 0;
            long expiring = 0;
            int databases = 0;
            for (Map.Entry<String, String> field : info.byName().entrySet()) {
                Matcher line = LINE.matcher(field.getKey() + ":" + field.getValue());
                if (line.lookingAt()) {
                    keys += Long.parseLong(line.group(2));
                    expiring += Long.parseLong(line.group(3));
                    databases = Math.max(databases, Integer.parseInt(line.group(1)) + 1);
                }
            }
            return new Keyspace(keys, expiring, databases);
        }
    }
}
