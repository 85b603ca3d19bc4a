package dev.dbops.engine.mongodb;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** A MongoDB server's state in its replica set, or the reason that it has no such state. */
enum State {
    PRIMARY,
    SECONDARY,
    ARBITER,
    /** The server has never received the replica set's configuration. */
    STARTUP,
    /** The member is running its initial sync. */
    STARTUP2,
    RECOVERING,
    ROLLBACK,
    REMOVED,
    /** Another member reports this member as unreachable. */
    @JsonEnumDefaultValue
    DOWN,
    STANDALONE,
    /** The server belongs to a shard or to the config servers of a sharded cluster. */
    SHARDED,
    /** The server is a mongos, which stores no data. */
    ROUTER,
    /** The server does not respond now, but may later. */
    SILENT,
    /** The server cannot be queried, for example because the image has no mongosh, and waiting will not help. */
    UNASKABLE;

    boolean serves() {
        return this == PRIMARY || this == SECONDARY || this == ARBITER;
    }

    boolean ofReplicaSet() {
        return this != STANDALONE && this != SHARDED && this != ROUTER && this != SILENT && this != UNASKABLE;
    }
}
