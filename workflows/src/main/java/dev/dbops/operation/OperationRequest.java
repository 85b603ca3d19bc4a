package dev.dbops.operation;

import dev.dbops.identity.Permission;
import dev.dbops.temporal.Request;
import dev.dbops.temporal.UnreadableRequest;
import java.util.List;

/** The parts that every operation's request has. */
public interface OperationRequest extends Request, UnreadableRequest.ReportedByWorkflow {
    OperationType type();

    Target target();

    Options options();

    /** Returns a copy of this request with the given target and options. */
    OperationRequest with(Target target, Options options);

    /** Whether the operation runs at once, whatever maintenance window the cluster has. */
    default boolean ignoresWindows() {
        return false;
    }

    @Override
    default void validate() {
        options().validate();
    }

    /** Returns a one-line description of the request, such as "restart default/pg". */
    default String summary() {
        return type().verb() + " " + target().ref();
    }

    /** Returns the RBAC permissions that this kind of request needs besides its verb, such as reading a Secret that it names. */
    default List<Permission> extraPermissions() {
        return List.of();
    }

    /** Whether the first steps disturb nobody and may take long, so that only the later ones wait for the maintenance window. */
    default boolean startsOutsideWindows() {
        return false;
    }

    /** Whether the later steps check everything that they rely on, so that a restart or a resize during a pause need not end the operation. */
    default boolean checksAgainAfterPauses() {
        return false;
    }
}
