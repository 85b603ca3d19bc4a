package dev.dbops.engine.postgres.migration;

import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodShell;
import java.time.Duration;
import java.util.Optional;

/** Work that runs in the background in a database's pod, and so goes on while no worker does. Starting it again only finds it again. */
record PodJob(Server server, String name) {
    private static final Duration POLL_LIMIT = Duration.ofMinutes(1);

    static PodJob start(Server server, String name, String script) {
        server.sh("body() {\n" + script + "\n}\nstart_job " + Scripts.quote(name));
        return new PodJob(server, name);
    }

    static void stopAll(Server server) {
        server.sh("stop_jobs");
    }

    /** Returns the job's output. {@code meanwhile} runs every few seconds until then, and may throw. */
    String await(Runnable meanwhile) {
        Optional<String> output = poll();
        while (output.isEmpty()) {
            meanwhile.run();
            output = poll();
        }
        return output.get();
    }

    /** Waits a few seconds, and returns the job's output if it has ended. */
    Optional<String> poll() {
        PodShell.Result result = server.attempt("poll_job " + Scripts.quote(name), POLL_LIMIT);
        String[] parts = result.output().split("\n", 2);
        if (!result.succeeded() || parts.length < 2) {
            throw new IllegalStateException("in " + server.name() + ", " + server.explain(result.errors()));
        }
        return switch (parts[0]) {
            case "running" -> Optional.empty();
            case "0" -> Optional.of(parts[1]);
            case "lost" -> throw new PermanentFailure(server.name() + " was restarted during this step");
            default -> throw new PermanentFailure("in " + server.name() + ", " + server.explain(result.errors()));
        };
    }
}
