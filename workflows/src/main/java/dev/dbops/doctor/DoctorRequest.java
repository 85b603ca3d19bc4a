package dev.dbops.doctor;

import dev.dbops.cluster.Names;
import dev.dbops.temporal.Request;
import org.jspecify.annotations.Nullable;

/** Without a namespace, permissions are checked in all that the worker serves. */
public record DoctorRequest(@Nullable String namespace) implements Request {
    public DoctorRequest {
        if (namespace != null) {
            Names.requireNamespace(namespace);
        }
    }
}
