package dev.dbops.engine.mongodb;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** A member's state in its replica set, or why it has none. */
enum State {
    PRIMARY,
    SECONDARY,
    ARBITER,
    /** It has never been given the set's configuration. */
    STARTUP,
    /** In its first sync. */
    STARTUP2,
    RECOVERING,
    ROLLBACK,
    REMOVED,
    /** As another member sees one that it cannot reach. */
    @JsonEnumDefaultValue
    DOWN,
    STANDALONE,
    /** A member of a shard or of the config servers. */
    SHARDED,
    /** mongos, which holds nothing. */
    ROUTER,
    SILENT,
    /** Waiting will not make it answer. */
    UNASKABLE;

    boolean serves() {
        return this == PRIMARY || this == SECONDARY || this == ARBITER;
    }

    boolean ofReplicaSet() {
        return this != STANDALONE && this != SHARDED && this != ROUTER && this != SILENT && this != UNASKABLE;
    }
}
