package dev.dbops.worker.gateway;

import com.google.common.collect.Lists;
import dev.dbops.identity.Permission;
import dev.dbops.identity.User;
import dev.dbops.operation.Origin;
import dev.dbops.worker.access.Authorizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user behind one call to the gateway.
 *
 * @param served the namespaces that the worker serves; empty means all
 */
record Caller(User user, Authorizer authorizer, List<String> served) {
    boolean may(Permission permission) {
        return authorizer.allows(user, permission);
    }

    void require(Permission permission) {
        require(List.of(permission));
    }

    void require(List<Permission> permissions) {
        authorizer.require(user, permissions);
    }

    /** Returns the namespaces in which to check a request for this namespace or, if it is null, for all of them. "" means cluster-wide. */
    List<String> scope(@Nullable String namespace) {
        return namespace != null ? List.of(namespace) : served.isEmpty() ? List.of("") : served;
    }

    /** Requires a verb on Operations in this namespace or, if it is null, in every namespace that the worker serves. */
    void requireOnOperations(String verb, @Nullable String namespace) {
        require(Lists.transform(scope(namespace), each -> Permission.onOperations(verb, each)));
    }

    /** Requires that the caller may list Operations in this namespace or, if it is null, in at least one that the worker serves. */
    void requireAnyAccess(@Nullable String namespace) {
        if (scope(namespace).stream().noneMatch(each -> may(Permission.onOperations("list", each)))) {
            requireOnOperations("list", namespace);
        }
    }

    boolean requested(Origin origin) {
        return origin.attestation() != null && user.name().equals(origin.requestedBy());
    }
}
