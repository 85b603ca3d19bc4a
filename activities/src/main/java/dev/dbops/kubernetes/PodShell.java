package dev.dbops.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a command in a pod, through the API server. */
public interface PodShell {
    /**
     * Throws where the outcome is unknown. The command travels in a URL and shows in audit logs, so anything secret goes in
     * {@code input}. Standard input is never closed: the command must know how much to read.
     */
    Result run(Pod pod, String container, List<String> command, @Nullable String input, Duration limit);

    default Result run(Pod pod, String container, List<String> command) {
        return run(pod, container, command, null, Duration.ofSeconds(15));
    }

    /** Starts a command that answers line by line, for a client that is too slow to start for each question. */
    default Dialogue converse(Pod pod, String container, List<String> command) {
        throw new IllegalStateException("no command can be kept running in " + Pods.name(pod));
    }

    /** The command must end by itself once it is no longer asked, since a worker may die without closing it. */
    interface Dialogue extends AutoCloseable {
        /** Sends the text, and returns the rest of the next line that begins with the mark, or else how the command ended. Throws where the outcome is unknown. */
        Result ask(String text, String mark, Duration limit);

        boolean ended();

        @Override
        void close();
    }

    /** What a command printed may hold secrets: take care what enters a message. */
    record Result(int exitCode, String output, String errors) {
        /** As a shell reports it. */
        static final int NO_SUCH_COMMAND = 127;

        public boolean succeeded() {
            return exitCode == 0;
        }

        /** The container lacks the program, or one that its script calls. */
        public boolean foundNoProgram() {
            return exitCode == NO_SUCH_COMMAND;
        }
    }
}
