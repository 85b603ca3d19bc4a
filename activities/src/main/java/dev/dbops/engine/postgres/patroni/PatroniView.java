package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Role;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.MemberState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one reading of the members' answers.
 *
 * @param synchronous the synchronous standbys; empty outside synchronous mode
 */
record PatroniView(
        List<PatroniMember> members, String roleLabel, Optional<Set<String>> synchronous, Set<String> stuckInReplay) {

    DatabaseState reading() {
        Map<String, MemberState> reports = new HashMap<>();
        members.forEach(member -> reports.put(member.name(), report(member)));
        return new DatabaseState(
                reports,
                members.stream()
                        .flatMap(member -> doubt(member).stream())
                        .distinct()
                        .toList(),
                Map.of(),
                null,
                members.stream()
                        .filter(member -> member.status().has("server_version"))
                        .max(Comparator.comparing(PatroniMember::leads))
                        .map(member -> PostgresServer.versions(
                                member.status().path("server_version").asInt()))
                        .orElse(null));
    }

    private MemberState report(PatroniMember member) {
        if (member.silence() != null) {
            return MemberState.silent("does not answer: " + member.silence());
        } else if (member.leads()) {
            return MemberState.healthy(Role.PRIMARY);
        } else if (member.state().equals("unknown")) {
            return MemberState.silent("cannot say what state its PostgreSQL is in");
        } else if (member.state().matches("(re)?starting|stopping")
                && members.stream().noneMatch(PatroniMember::leads)) {
            return MemberState.silent("has PostgreSQL in the state '" + member.state() + "', and may be the primary");
        } else if (!member.running()) {
            MemberState down = MemberState.down("has PostgreSQL in the state '" + member.state() + "'");
            return member.state().endsWith("failed") ? down.hopeless() : down;
        }
        return asReplica(member).ineligibleBecause(ineligibility(member));
    }

    private MemberState asReplica(PatroniMember member) {
        Optional<PatroniMember> primary =
                members.stream().filter(PatroniMember::leads).findFirst();
        if (primary.isPresent() && member.tagged("nostream")) {
            return MemberState.healthy(Role.REPLICA); // it follows the archive, as far behind as it was meant to
        } else if (primary.isEmpty() || !fedFrom(primary.get(), member, members.size())) {
            return MemberState.ailing(Role.REPLICA, "is not streaming from a primary");
        }
        long lag = Math.max(0, primary.get().position() - member.position());
        return stuckInReplay.contains(member.name())
                ? MemberState.behind("lags by " + lag
                        + " bytes and has stopped replaying (a query may hold it up, or replay is paused)")
                : MemberState.following(Lag.Unit.BYTES.of(lag));
    }

    /** Directly, or through a cascade. */
    private boolean fedFrom(PatroniMember source, PatroniMember member, int hops) {
        return source.streamsTo(member.name())
                || (hops > 1
                        && members.stream()
                                .anyMatch(between ->
                                        source.streamsTo(between.name()) && fedFrom(between, member, hops - 1)));
    }

    private @Nullable String ineligibility(PatroniMember member) {
        JsonNode tags = member.status().path("tags");
        if (member.tagged("nofailover")) {
            return "is tagged nofailover";
        } else if (!tags.has("nofailover") && tags.path("failover_priority").asInt(1) <= 0) {
            return "has failover_priority 0";
        } else if (member.status().path("watchdog_failed").asBoolean()) {
            return "has a watchdog that does not work";
        } else if (member.tagged("nostream")) {
            return "is tagged nostream, so it would lack the last writes";
        }
        return synchronous.filter(standbys -> !standbys.contains(member.name())).isPresent()
                ? "is an asynchronous standby, and in synchronous mode only a synchronous one may take over"
                : null;
    }

    private Optional<String> doubt(PatroniMember member) {
        boolean labelledPrimary = PatroniMember.labelSaysPrimary(member.pod(), roleLabel);
        Optional<String> label = Pods.label(member.pod(), roleLabel);
        if (member.status().path("pause").asBoolean()) {
            return Optional.of("Patroni is paused, so it would not start a restarted member; run patronictl resume");
        } else if (member.leads() && member.status().path("cluster_unlocked").asBoolean()) {
            return Optional.of(member.name() + " runs as primary without the leader lock");
        } else if (member.leads()
                && label.filter(value -> value.matches("replica|promoted|demoted"))
                        .isPresent()) {
            return Optional.of(member.name() + " is primary but is labelled " + roleLabel + "=" + label.get());
        } else if (labelledPrimary
                && !member.leads()
                && (member.running() || (member.silence() != null && !Pods.markedHung(member.pod())))) {
            return Optional.of(member.name() + " is labelled " + roleLabel + "=" + label.orElseThrow()
                    + " but Patroni does not confirm it");
        }
        return Optional.empty();
    }
}
