package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.engine.postgres.patroni.PatroniView.PatroniMember;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Failover;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Promotes a standby with Patroni's POST /failover, which ignores maximum_lag_on_failover, synchronous_mode and a pause. */
record PatroniFailover(PatroniApi api, String container) implements Failover {
    private static final Comparator<PatroniMember> BY_POSITION =
            Comparator.comparingLong(PatroniMember::timeline).thenComparingLong(PatroniMember::received);

    @Override
    public Survivors survivors(ComponentState state, Component seen) {
        List<Pod> reachable = state.running(container).stream()
                .filter(pod -> !Pods.markedHung(pod) || state.answering(seen).contains(pod))
                .toList();
        List<PatroniMember> all = Probes.onEach(reachable, pod -> Optional.of(ask(state, pod)));
        List<PatroniMember> standbys = all.stream()
                .filter(member -> member.running() && !member.isPrimary())
                .toList();
        if (standbys.isEmpty()) {
            return new Survivors(List.of(), List.of(), "no standby is running", null, null, List.of());
        }
        Pod any = standbys.get(0).pod();
        JsonNode history = Probes.ifResponds(() -> api.history(state, any))
                .orElse(Payloads.json().missingNode());
        Dcs dcs = new Dcs(api.read(state, any, "/cluster"), api.read(state, any, "/config"), history);
        Map<String, String> senders = new TreeMap<>();
        for (PatroniMember standby : standbys) {
            PostgresServer.walSender(state, standby.pod(), container)
                    .ifPresent(host -> senders.put(standby.name(), host));
        }
        return survivors(seen.memberNames(), all, senders, dcs);
    }

    /** Judges the members' answers. {@code senders} has the host from which each standby is still receiving WAL. */
    static Survivors survivors(List<String> members, List<PatroniMember> all, Map<String, String> senders, Dcs dcs) {
        List<PatroniMember> standbys = all.stream()
                .filter(member -> member.running() && !member.isPrimary())
                .toList();
        List<String> notServing = all.stream()
                .filter(member -> !member.state().matches("running|unknown"))
                .map(PatroniMember::name)
                .toList();
        List<Survivor> survivors = standbys.stream()
                .sorted(BY_POSITION
                        .thenComparingLong(PatroniMember::position)
                        .reversed()
                        .thenComparing(PatroniMember::name))
                .map(standby -> survivor(standby, standbys, dcs))
                .toList();
        boolean hasLastLeader =
                standbys.stream().anyMatch(standby -> standby.name().equals(dcs.lastLeader()));
        List<String> notes = hasLastLeader && standbys.size() == members.size()
                ? List.of()
                : List.of(
                        "Patroni may keep a replication slot for a fenced member, so WAL can pile up on the new primary until it rejoins");
        return new Survivors(
                survivors,
                notServing,
                dcs.lock(),
                all.stream()
                        .filter(PatroniMember::isPrimary)
                        .findFirst()
                        .map(primary -> primary.name() + " has just become primary")
                        .or(() -> obstacle(members, standbys, senders, dcs))
                        .orElse(null),
                hasLastLeader ? null : "the last primary is not known to be one of the survivors",
                notes);
    }

    private static Survivor survivor(PatroniMember standby, List<PatroniMember> all, Dcs dcs) {
        Map<String, String> lacks = new TreeMap<>();
        for (PatroniMember other : all) {
            if (BY_POSITION.compare(other, standby) > 0) {
                lacks.put(
                        other.name(),
                        other.timeline() == standby.timeline()
                                ? Quantities.formatBytes(other.received() - standby.received()) + " of WAL"
                                : "the WAL of timeline " + other.timeline());
            }
        }
        String position = String.format(
                Locale.ROOT,
                "LSN %X/%X on timeline %d",
                standby.received() >>> 32,
                standby.received() & 0xFFFF_FFFFL,
                standby.timeline());
        return new Survivor(
                standby.name(),
                position,
                dcs.lag(standby.name()).orElse(null),
                standby.barredFromPromotion().orElse(null),
                lacks,
                List.of());
    }

    private static Optional<String> obstacle(
            List<String> members, List<PatroniMember> standbys, Map<String, String> senders, Dcs dcs) {
        if (PatroniSurvey.isStandbyCluster(dcs.config())) {
            return Optional.of("it is a Patroni standby cluster, which has no primary of its own");
        }
        for (Map.Entry<String, String> sender : senders.entrySet()) {
            if (standbys.stream().noneMatch(standby -> Pods.hasAddress(standby.pod(), sender.getValue()))) {
                return Optional.of(sender.getKey() + " is still receiving WAL from " + sender.getValue()
                        + ", so the primary may be working; if it has only just stopped, try again in a minute");
            }
        }
        return Stream.concat(dcs.members().map(member -> member.path("name").asText()), Stream.of(dcs.lastLeader()))
                .filter(name -> !name.isEmpty() && !members.contains(name))
                .findFirst()
                .map(name -> "Patroni's member " + name + " is not one of these pods, so dbops cannot fence it");
    }

    @Override
    public Optional<Pending> promote(ComponentState state, Pod candidate, List<String> followers) {
        PatroniMember standby = ask(state, candidate);
        if (standby.isPrimary()) {
            return Optional.empty();
        } else if (!standby.status().path("cluster_unlocked").asBoolean()) {
            // A request sent now would stay in the DCS, and could take effect after this operation has ended.
            return Pending.of("Patroni's leader lock is still held");
        }
        PatroniApi.Reply reply = api.call(
                state,
                candidate,
                "POST",
                "/failover",
                Payloads.json().createObjectNode().put("candidate", standby.name()));
        if (reply.status() / 100 == 4) {
            throw new PermanentFailure(
                    "Patroni refused the failover (" + reply.status() + "): " + api.reason(reply, candidate));
        }
        return Pending.of("Patroni has not promoted " + standby.name() + " yet");
    }

    @Override
    public Optional<Obstacle> rejoinObstacle(ComponentState state, Pod primary, boolean diverged) {
        return ask(state, primary).status().path("pause").asBoolean()
                ? Obstacle.of("Patroni is paused, so it would not start PostgreSQL; run patronictl resume")
                : Optional.empty();
    }

    private PatroniMember ask(ComponentState state, Pod pod) {
        return new PatroniMember(pod, api.status(state, pod), null);
    }

    /** What Patroni's DCS holds: the replies to GET /cluster, /config and /history. */
    record Dcs(JsonNode cluster, JsonNode config, JsonNode history) {
        Stream<JsonNode> members() {
            return cluster.path("members").valueStream();
        }

        /** Returns the member that was promoted last, or an empty string on the first timeline. */
        String lastLeader() {
            return history.path(history.size() - 1).path(4).asText();
        }

        /** Returns how far the member is behind the last LSN that a leader wrote to the DCS, which it does every loop_wait seconds. */
        Optional<Lag> lag(String name) {
            return members()
                    .filter(member -> member.path("name").asText().equals(name)
                            && member.path("lag").isNumber())
                    .map(member -> Lag.Unit.BYTES.of(member.path("lag").asLong()))
                    .findFirst();
        }

        String lock() {
            String holder = members()
                    .filter(member -> member.path("role").asText().equals("leader"))
                    .map(member -> member.path("name").asText())
                    .findFirst()
                    .orElse("no member");
            String rule = PatroniSurvey.synchronous(config)
                    ? "only a synchronous standby"
                    : "no standby that lags by more than "
                            + Quantities.formatBytes(
                                    config.path("maximum_lag_on_failover").asLong(Member.CAUGHT_UP_BYTES));
            return holder + " holds the leader lock, and Patroni "
                    + (PatroniSurvey.isOn(config.path("pause")) ? "is paused" : "promotes " + rule);
        }
    }
}
