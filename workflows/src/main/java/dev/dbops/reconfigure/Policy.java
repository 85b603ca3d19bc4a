package dev.dbops.reconfigure;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.dbops.failure.Refusal;
import java.util.Arrays;
import java.util.Locale;

/** The values of --policy, which says how changed settings are applied to the members. */
public enum Policy {
    RELOAD,
    ROLLING,
    PARALLEL,
    /** dbops neither reloads nor restarts the members, because the program notices changes to its configuration file by itself. */
    AUTO;

    @JsonCreator
    public static Policy parse(String name) {
        return Arrays.stream(values())
                .filter(policy -> policy.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                        new Refusal("there is no policy '" + name + "'; choose from reload, rolling, parallel, auto"));
    }

    boolean restarts() {
        return this == ROLLING || this == PARALLEL;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
