package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Versions;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives each member's role, health and lag from the replies of Patroni's REST API.
 *
 * @param synchronous the synchronous standbys; empty if synchronous_mode is off
 */
record PatroniView(
        List<PatroniMember> members, String roleLabel, Optional<Set<String>> synchronous, Set<String> stuckInReplay) {

    DatabaseState reading() {
        Map<String, MemberState> reports = new HashMap<>();
        members.forEach(member -> reports.put(member.name(), report(member)));
        List<String> problems = members.stream()
                .flatMap(member -> roleProblem(member).stream())
                .distinct()
                .toList();
        Versions versions = members.stream()
                .filter(member -> member.status().has("server_version"))
                .max(Comparator.comparing(PatroniMember::isPrimary))
                .map(member -> PostgresServer.versions(
                        member.status().path("server_version").asInt()))
                .orElse(null);
        return new DatabaseState(reports, problems, Map.of(), null, versions);
    }

    private MemberState report(PatroniMember member) {
        if (member.error() != null) {
            return MemberState.unresponsive("does not answer: " + member.error());
        } else if (member.isPrimary()) {
            return MemberState.healthy(Role.PRIMARY);
        } else if (member.state().equals("unknown")) {
            return MemberState.unresponsive("has PostgreSQL in an unknown state");
        } else if (member.state().matches("(re)?starting|stopping")
                && members.stream().noneMatch(PatroniMember::isPrimary)) {
            return MemberState.unresponsive(
                    "has PostgreSQL in the state '" + member.state() + "', and may be the primary");
        } else if (!member.running()) {
            MemberState down = MemberState.down("has PostgreSQL in the state '" + member.state() + "'");
            return member.state().endsWith("failed") ? down.unableToStart() : down;
        }
        return withEligibility(member, asReplica(member));
    }

    private MemberState asReplica(PatroniMember member) {
        Optional<PatroniMember> primary =
                members.stream().filter(PatroniMember::isPrimary).findFirst();
        if (primary.isPresent() && member.tagged("nostream")) {
            return MemberState.healthy(
                    Role.REPLICA); // Patroni's nostream tag: it replays the WAL archive, so lag is normal
        } else if (primary.isEmpty() || !streamsFrom(primary.get(), member, members.size())) {
            return MemberState.unhealthy(Role.REPLICA, "is not streaming from a primary");
        }
        long lag = Math.max(0, primary.get().position() - member.position());
        return stuckInReplay.contains(member.name())
                ? MemberState.behind("lags by " + lag
                        + " bytes and has stopped replaying (a query may hold it up, or replay is paused)")
                : MemberState.following(Lag.Unit.BYTES.of(lag));
    }

    /** Returns whether the member streams WAL from the source, either directly or through cascading standbys. */
    private boolean streamsFrom(PatroniMember source, PatroniMember member, int hops) {
        Stream<PatroniMember> direct = members.stream().filter(between -> hops > 1 && source.streamsTo(between.name()));
        return source.streamsTo(member.name()) || direct.anyMatch(between -> streamsFrom(between, member, hops - 1));
    }

    private MemberState withEligibility(PatroniMember member, MemberState replica) {
        if (member.barredFromPromotion().isPresent()) {
            return replica.ineligibleBecause(member.barredFromPromotion().get());
        } else if (member.tagged("nostream")) {
            return replica.ineligibleBecause("is tagged nostream, so it would lack the last writes");
        } else if (synchronous.isEmpty() || synchronous.get().contains(member.name())) {
            return replica;
        }
        // After a promotion or a standby's restart, Patroni takes up to loop_wait to choose a synchronous standby.
        boolean mayBeChosen = !member.tagged("nosync")
                && members.stream().anyMatch(each -> each.isPrimary() && each.streamsTo(member.name()));
        String reason = "is an asynchronous standby, and in synchronous mode only a synchronous one may take over";
        return mayBeChosen ? replica.ineligibleForNow(reason) : replica.ineligibleBecause(reason);
    }

    private Optional<String> roleProblem(PatroniMember member) {
        boolean labelledPrimary = PatroniMember.labelSaysPrimary(member.pod(), roleLabel);
        String label = Pods.label(member.pod(), roleLabel).orElse("");
        if (member.status().path("pause").asBoolean()) {
            return Optional.of("Patroni is paused, so it would not start a restarted member; run patronictl resume");
        } else if (member.isPrimary()
                && member.status().path("cluster_unlocked").asBoolean()) {
            return Optional.of(member.name() + " runs as primary without the leader lock");
        } else if (member.isPrimary() && label.matches("replica|promoted|demoted")) {
            return Optional.of(member.name() + " is primary but is labelled " + roleLabel + "=" + label);
        } else if (labelledPrimary
                && !member.isPrimary()
                && (member.running() || (member.error() != null && !Pods.markedHung(member.pod())))) {
            return Optional.of(member.name() + " is labelled " + roleLabel + "=" + label
                    + " but Patroni does not confirm it is the primary");
        }
        return Optional.empty();
    }

    /**
     * One member's status, from Patroni's REST API.
     *
     * @param error why Patroni did not respond, or null if it did
     */
    record PatroniMember(Pod pod, JsonNode status, @Nullable String error) {
        private static final Set<String> PRIMARY_ROLES =
                Set.of("master", "primary", "standby_leader", "standby-leader");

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
            return wal.path(wal.has("location") ? "location" : "replayed_location")
                    .asLong();
        }

        /** The end of a standby's WAL, all of which it replays before it is promoted. */
        long received() {
            return Math.max(position(), status.at("/xlog/received_location").asLong());
        }

        long timeline() {
            return status.path("timeline").asLong();
        }

        /** Returns why Patroni would never promote this member, even on request. */
        Optional<String> barredFromPromotion() {
            JsonNode tags = status.path("tags");
            if (tagged("nofailover")) {
                return Optional.of("is tagged nofailover");
            } else if (!tags.has("nofailover") && tags.path("failover_priority").asInt(1) <= 0) {
                return Optional.of("has failover_priority 0");
            }
            return status.path("watchdog_failed").asBoolean()
                    ? Optional.of("has a watchdog that does not work (Patroni reports watchdog_failed)")
                    : Optional.empty();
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
                    .anyMatch(
                            standby -> standby.path("application_name").asText().equals(member)
                                    && standby.path("state").asText().equals("streaming"));
        }
    }
}
