package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.BaseBackups;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Replica;
import dev.dbops.spi.Site;
import dev.dbops.spi.Workbench;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Patroni is asked to reinitialise the member. Where it cannot start, the directories are emptied, and it then does the same unasked. */
record Reinitialisation(PatroniApi api, String container) implements Rebuilder {
    private static final String EMPTY = Scripts.read(Reinitialisation.class, "empty.sh");
    private static final Duration TIME_TO_STOP = Duration.ofMinutes(1);

    @Override
    public String means() {
        return "Patroni's reinitialisation";
    }

    @Override
    public Optional<String> obstacle(Replica replica) {
        return replica.reachable() ? Optional.empty() : replica.workbench().obstacle(directories(replica));
    }

    @Override
    public void discard(Replica replica) {
        if (replica.reachable()) {
            reinitialise(replica);
        } else {
            Workbench workbench = replica.workbench();
            String copied = String.join(
                    "\n",
                    PostgresServer.ask(replica.site(), replica.primary(), container)
                            .foreignFiles());
            workbench.start(
                    PostgresServer.FOREIGN + "copied=" + Scripts.quote(copied) + "\n" + EMPTY,
                    directories(replica).stream().map(workbench::path).toList());
        }
    }

    @Override
    public Optional<String> followCopy(Site site, Pod primary, String member) {
        return BaseBackups.progress(site, primary, container);
    }

    /** Patroni answers first and acts afterwards, and until it has the old server would pass for the new. */
    private void reinitialise(Replica replica) {
        Site site = replica.site();
        JsonNode before = api.status(site, replica.pod());
        PatroniApi.Reply reply = api.call(
                site,
                replica.pod(),
                "POST",
                "/reinitialize",
                Payloads.json().createObjectNode().put("force", true));
        if (reply.status() != 200) {
            String words = "Patroni did not reinitialise " + replica.name() + " (" + reply.status() + "): "
                    + reply.body().strip();
            throw reply.status() / 100 == 4 ? new PermanentFailure(words) : new IllegalStateException(words);
        }
        new Wait(
                        "Patroni to stop " + replica.name(),
                        Heartbeat.spentInAll().plus(TIME_TO_STOP),
                        "see its log",
                        List.of())
                .until(() -> {
                    JsonNode now = api.status(site, replica.pod());
                    boolean same = now.path("state").asText().equals("running")
                            && now.path("postmaster_start_time").equals(before.path("postmaster_start_time"));
                    return same ? Finding.notYet("its PostgreSQL still runs") : Finding.found(true);
                });
    }

    /** The data, the log and the tablespaces. */
    private List<String> directories(Replica replica) {
        return PostgresServer.ask(replica.site(), replica.primary(), container).directories().stream()
                .map(replica::ownFormOf)
                .toList();
    }
}
