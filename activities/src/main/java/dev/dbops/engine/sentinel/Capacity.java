package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import java.util.Map;
import java.util.Optional;

/**
 * What a server holds, and under which limit: enough to tell whether other settings have room for it.
 *
 * @param memory what counts against maxmemory
 */
record Capacity(long memory, Keyspace keyspace, long limit, String policy) {

    static Capacity of(Fields info) {
        return new Capacity(
                Server.memoryInUse(info), Keyspace.of(info), info.number("maxmemory"), info.text("maxmemory_policy"));
    }

    /**
     * A cache that is full under its present limit evicts as usual, which is no harm.
     *
     * @param changed the settings that would differ
     * @param who completes "... has maxmemory"
     */
    Optional<Hazard> under(Map<String, String> changed, String who, String remedy) {
        long databases =
                RedisValues.amount(changed.getOrDefault("databases", "")).orElse(Long.MAX_VALUE);
        if (databases < keyspace.databases()) {
            return Optional.of(HazardCode.DATA_LOSS.of(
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
        return Optional.of(
                evicts(nextPolicy)
                        ? HazardCode.DATA_LOSS.of(what + "keys would be evicted", remedy)
                        : HazardCode.BLOCKS_WRITES.of(what + "writes would be refused", remedy));
    }

    private boolean evicts(String name) {
        return name.matches("(?i)allkeys-.*") || (name.matches("(?i)volatile-.*") && keyspace.expiring() > 0);
    }
}
