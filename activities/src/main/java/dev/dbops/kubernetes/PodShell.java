package dev.dbops.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a command in a pod, through the API server. */
public interface PodShell {
    /**
     * Runs the command, and throws if its outcome is unknown. The command is sent in a URL and appears in audit logs,
     * so pass secrets in {@code input}. Standard input is never closed: the command must know how much to read.
     */
    Result run(Pod pod, String container, List<String> command, @Nullable String input, Duration limit);

    default Result run(Pod pod, String container, List<String> command) {
        return run(pod, container, command, null, Duration.ofSeconds(15));
    }

    /** Starts a long-running command that answers queries line by line. Used for a client such as mongosh, which is too slow to start for each query. */
    default Dialogue converse(Pod pod, String container, List<String> command) {
        throw new IllegalStateException("no command can be kept running in " + Pods.name(pod));
    }

    /** A command that keeps running in a pod. The command must exit by itself when idle, because a worker may die without closing it. */
    interface Dialogue extends AutoCloseable {
        /**
         * Writes the text to the command's stdin, and returns the rest of the next output line that starts with the mark, or the command's result
         * if it exits first. Throws if the outcome is unknown.
         */
        Result ask(String text, String mark, Duration limit);

        boolean ended();

        @Override
        void close();
    }

    /** The result of a command in a pod. The output may hold secrets, so pass it through {@link Redactor} before putting it in a message. */
    record Result(int exitCode, String output, String errors) {
        /** The shell's exit code for "command not found". */
        static final int NO_SUCH_COMMAND = 127;

        public boolean succeeded() {
            return exitCode == 0;
        }

        /** Whether the command failed because the container lacks the program, or a program that the script calls. */
        public boolean foundNoProgram() {
            return exitCode == NO_SUCH_COMMAND;
        }
    }
}
