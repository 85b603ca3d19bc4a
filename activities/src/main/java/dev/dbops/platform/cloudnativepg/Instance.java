package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL in one pod says of itself.
 *
 * @param silence why there is no state
 */
record Instance(Pod pod, @Nullable State state, String silence) {
    private static final String SCRIPT = PostgresServer.FIND + Scripts.read(Instance.class, "state.sh");
    private static final Duration LIMIT = Duration.ofSeconds(15);

    /**
     * The answer to state.sh.
     *
     * @param position in the log, in bytes: written on a primary, replayed on a standby
     * @param followers the instances that stream from it
     * @param version its server_version_num
     */
    record State(
            boolean inRecovery,
            long position,
            boolean paused,
            List<String> followers,
            boolean pendingRestart,
            int version) {}

    static Instance ask(ComponentState state, Pod pod) {
        try {
            PodShell.Result result = Scripts.run(state, pod, ClusterObject.CONTAINER, "state", SCRIPT, LIMIT);
            return result.succeeded()
                    ? new Instance(pod, Payloads.json().readValue(result.output(), State.class), "")
                    : new Instance(pod, null, Redactor.errors(result.errors()).orElse("psql failed"));
        } catch (JsonProcessingException unexpected) {
            return new Instance(pod, null, "psql did not answer with JSON");
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return new Instance(pod, null, Faults.describe(fault));
        }
    }

    String name() {
        return Pods.name(pod);
    }
}
