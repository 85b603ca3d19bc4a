package dev.dbops.starter.command;

import dev.dbops.hold.Approver;
import io.temporal.client.WorkflowClient;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The streams, environment variables and Temporal client that a command uses.
 *
 * @param terminal whether the session is interactive, so that dbops can prompt and show live progress
 */
public record Environment(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        boolean terminal,
        Map<String, String> variables,
        Supplier<WorkflowClient> temporal) {

    /** Returns the name to record as the requester: DBOPS_USER, or else the login name. The name is not authenticated. */
    public String user() {
        return Approver.named(variables.getOrDefault("DBOPS_USER", System.getProperty("user.name")))
                .by();
    }
}
