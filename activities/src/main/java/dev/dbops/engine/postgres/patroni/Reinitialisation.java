package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.postgres.DataDirectory;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Rebuilds a standby with Patroni's POST /reinitialize. If Patroni is down, empties the data directories so that it clones the primary at startup. */
record Reinitialisation(PatroniApi api, String container) implements Rebuilder {

    private static final Duration TIME_TO_STOP = Duration.ofMinutes(1);
    private static final Set<String> IDLE = Set.of("stopped", "start failed");

    @Override
    public String means() {
        return "Patroni's reinitialisation";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        return replica.reachable() ? Optional.empty() : replica.debugContainer().obstacle(directories(replica));
    }

    @Override
    public void discard(Replica replica) {
        if (replica.reachable()) {
            reinitialise(replica);
        } else {
            DataDirectory.empty(replica.debugContainer(), directories(replica), primary(replica));
        }
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        Optional<CopyProgress> progress = PostgresServer.copyProgress(state, primary, container);
        return progress.or(() -> state.pod(member)
                .filter(pod -> Pods.running(pod, container))
                .flatMap(pod -> Probes.ifResponds(() -> cloneOverLeftovers(state, primary, pod)))
                .flatMap(Function.identity()));
    }

    /**
     * A Patroni that the kubelet restarted while the directory was being emptied writes its configuration files there again. It then
     * neither starts PostgreSQL nor clones the primary. Without "force", the request does not disturb a clone that is under way.
     */
    private Optional<CopyProgress> cloneOverLeftovers(ComponentState state, Pod primary, Pod pod) {
        if (!IDLE.contains(api.status(state, pod).path("state").asText())) {
            return Optional.empty();
        }
        Optional<String> directory = PostgresServer.ask(state, primary, container).directories().stream()
                .findFirst()
                .map(path -> Replica.formOf(path, primary, pod));
        boolean begun = directory
                        .filter(path -> DataDirectory.holdsOnlyLeftovers(state, pod, container, path))
                        .isPresent()
                && api.call(state, pod, "POST", "/reinitialize", Payloads.json().createObjectNode())
                                .status()
                        == 200;
        return begun ? Optional.of(new CopyProgress("is being reinitialised")) : Optional.empty();
    }

    /** Asks Patroni to reinitialise the standby, then waits for the old PostgreSQL process to stop, so that it is not mistaken for the rebuilt one. */
    private void reinitialise(Replica replica) {
        ComponentState state = replica.state();
        JsonNode before = api.status(state, replica.pod());
        JsonNode request = Payloads.json().createObjectNode().put("force", true);
        PatroniApi.Reply reply = api.call(state, replica.pod(), "POST", "/reinitialize", request);
        if (reply.status() != 200) {
            String words = "Patroni did not reinitialise " + replica.name() + " (" + reply.status() + "): "
                    + api.reason(reply, replica.pod());
            throw reply.status() / 100 == 4 ? new PermanentFailure(words) : new IllegalStateException(words);
        }
        Duration limit = Heartbeat.spentInAll().plus(TIME_TO_STOP);
        new Wait("Patroni to stop " + replica.name(), limit, "see that pod's log", List.of()).until(() -> {
            JsonNode now = api.status(state, replica.pod());
            boolean same = now.path("state").asText().equals("running")
                    && now.path("postmaster_start_time").equals(before.path("postmaster_start_time"));
            return same
                    ? Finding.notYet("Patroni has not yet stopped the old PostgreSQL process to rebuild the standby")
                    : Finding.found(true);
        });
    }
    /** Returns the standby's data, WAL and tablespace directories, derived from the primary's. */
    private List<String> directories(Replica replica) {
        return primary(replica).directories().stream().map(replica::ownFormOf).toList();
    }

    private PostgresServer primary(Replica replica) {
        return PostgresServer.ask(replica.state(), replica.primary(), container);
    }
}
