package dev.dbops.reconfigure;

import dev.dbops.cluster.Names;

/** A reference to one key of a Secret in the cluster's namespace. Only the dbops worker reads the value. */
public record SecretField(String secret, String field) {
    public SecretField {
        Names.require("Secret", secret);
        FileChange.requireKey("field", field);
    }

    @Override
    public String toString() {
        return secret + "/" + field;
    }
}
