package dev.dbops.operation;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;

/** The state in which a finished operation left the database. */
public enum FinalState {
    UNCHANGED("Unchanged", "The database is unchanged"),
    AS_REQUESTED("AsRequested", "The database is as requested"),
    ROLLED_BACK("RolledBack", "Any change to the database was rolled back"),
    /** Something was not rolled back, data is missing, or the database is less healthy than before. */
    LEFT_CHANGED("LeftChanged", "The database is left changed"),
    @JsonEnumDefaultValue
    UNKNOWN("Unknown", "The state of the database is unknown; check it with 'dbops describe'");

    private final String label;
    final String sentence;

    FinalState(String label, String sentence) {
        this.label = label;
        this.sentence = sentence;
    }

    @JsonValue
    @Override
    public String toString() {
        return label;
    }
}
