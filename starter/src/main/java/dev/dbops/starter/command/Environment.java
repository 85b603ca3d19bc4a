package dev.dbops.starter.command;

import dev.dbops.hold.Approver;
import dev.dbops.starter.client.Temporal;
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
        Connector connector) {
    /** The one way in which verbs reach dbops, whether that is Temporal itself or Kubernetes. */
    public interface Connector {
        /** Returns a client for the task queue. {@code claimedUser} is its name unless Kubernetes authenticates it. */
        Temporal connect(String taskQueue, String claimedUser);
    }

    /** Creates an environment that talks to Temporal directly. */
    public Environment(
            InputStream in,
            PrintWriter out,
            PrintWriter err,
            boolean terminal,
            Map<String, String> variables,
            Supplier<WorkflowClient> temporal) {
        this(in, out, err, terminal, variables, (taskQueue, user) -> new Temporal(temporal.get(), taskQueue, user));
    }

    /** Returns the name to record as the requester: DBOPS_USER, or else the login name. It is not authenticated, and not used through Kubernetes. */
    public String user() {
        return Approver.named(variables.getOrDefault("DBOPS_USER", System.getProperty("user.name")))
                .by();
    }
}
