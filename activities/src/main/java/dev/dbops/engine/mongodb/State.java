package dev.dbops.engine.mongodb;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** A member's state in its replica set, or why it has none. */
enum State {
    PRIMARY,
    SECONDARY,
    ARBITER,
    /** It has never been given the set's configuration. */
    STARTUP,
    /** In initial sync. */
    STARTUP2,
    RECOVERING,
    ROLLBACK,
    REMOVED,
    /** Unreachable, as seen by another member. */
    @JsonEnumDefaultValue
    DOWN,
    STANDALONE,
    /** A member of a shard or of the config servers. */
    SHARDED,
    /** mongos, which stores no data. */
    ROUTER,
    /** It does not respond, but may later. */
    SILENT,
    /** It cannot be queried, and waiting will not help. */
    UNASKABLE;

    boolean serves() {
        return this == PRIMARY || this == SECONDARY || this == ARBITER;
    }

    boolean ofReplicaSet() {
        return this != STANDALONE && this != SHARDED && this != ROUTER && this != SILENT && this != UNASKABLE;
    }
}
