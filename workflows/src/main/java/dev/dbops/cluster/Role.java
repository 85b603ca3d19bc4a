package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;

/** A member's role in replication. */
public enum Role {
    @JsonProperty("primary")
    PRIMARY,
    @JsonProperty("replica")
    REPLICA,
    /** A member that votes in elections but holds no data. */
    @JsonProperty("arbiter")
    ARBITER,
    @JsonEnumDefaultValue
    @JsonProperty("unknown")
    UNKNOWN
}
