package dev.dbops.doctor;

import dev.dbops.cluster.Names;
import dev.dbops.temporal.Request;
import org.jspecify.annotations.Nullable;

/** Asks a worker to check its RBAC permissions in one namespace or, if the namespace is null, in every namespace that it serves. */
public record DoctorRequest(@Nullable String namespace) implements Request {
    public DoctorRequest {
        if (namespace != null) {
            Names.requireNamespace(namespace);
        }
    }
}
