package dev.dbops.reconfigure;

import dev.dbops.cluster.Names;

/** A value in a Secret of the cluster's namespace. Only the worker reads it. */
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
