package dev.dbops.operation;

import dev.dbops.temporal.Request;
import dev.dbops.temporal.UnreadableRequest;

/** The parts that every operation's request has. */
public interface OperationRequest extends Request, UnreadableRequest.ReportedByWorkflow {
    OperationType type();

    Target target();

    Options options();

    /** The same request for another target, or with other options. */
    OperationRequest with(Target target, Options options);

    @Override
    default void validate() {
        options().validate();
    }

    /** One line, such as "restart default/pg". */
    default String summary() {
        return type().verb() + " " + target().ref();
    }
}
