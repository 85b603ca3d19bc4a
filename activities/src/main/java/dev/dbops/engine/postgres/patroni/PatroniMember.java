package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One member's reply to GET /patroni.
 *
 * @param error why it did not respond, or null if it did
 */
record PatroniMember(Pod pod, JsonNode status, @Nullable String error) {
    private static final Set<String> PRIMARY_ROLES = Set.of("master", "primary", "standby_leader", "standby-leader");

    static boolean labelSaysPrimary(Pod pod, String roleLabel) {
        return Pods.label(pod, roleLabel).filter(PRIMARY_ROLES::contains).isPresent();
    }

    String name() {
        return Pods.name(pod);
    }

    String state() {
        return status.path("state").asText("unknown");
    }

    boolean running() {
        return state().equals("running");
    }

    boolean isPrimary() {
        return running() && PRIMARY_ROLES.contains(status.path("role").asText());
    }

    /** The WAL position written (primary) or replayed (standby). WAL that is only received does not count. */
    long position() {
        JsonNode wal = status.path("xlog");
        return wal.path(wal.has("location") ? "location" : "replayed_location").asLong();
    }

    boolean hasWalToReplay() {
        return running() && status.at("/xlog/received_location").asLong() > position();
    }

    boolean tagged(String tag) {
        return PatroniSurvey.isOn(status.path("tags").path(tag));
    }

    boolean streamsTo(String member) {
        return status.path("replication")
                .valueStream()
                .anyMatch(standby -> standby.path("application_name").asText().equals(member)
                        && standby.path("state").asText().equals("streaming"));
    }
}
