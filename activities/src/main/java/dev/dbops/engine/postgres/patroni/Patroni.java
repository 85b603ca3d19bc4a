package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.container.Containers;
import dev.dbops.engine.ContainerEngineKind;
import dev.dbops.engine.Storage;
import dev.dbops.engine.postgres.PostgresCatchUp;
import dev.dbops.engine.postgres.PostgresCopy;
import dev.dbops.engine.postgres.PostgresData;
import dev.dbops.engine.postgres.PostgresImage;
import dev.dbops.engine.postgres.PostgresManager;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.engine.postgres.patroni.PatroniView.PatroniMember;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.CatchUp;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.Failover;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Poolable;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.steps.Handover;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** PostgreSQL under Patroni. Reads each member's state, and requests switchovers, through Patroni's REST API. */
public final class Patroni implements Engine, Promoter, Poolable, RestartHooks, PostgresManager {
    private static final String NAME = "patroni";
    private static final String VARIABLES = "PATRONI_(SCOPE|NAME|CONFIGURATION|KUBERNETES_.*)|SPILO_CONFIGURATION";

    /** Detects Patroni by its command, its environment variables, or an image that always runs it. */
    public static final EngineKind KIND = new ContainerEngineKind(
            NAME,
            Patroni::new,
            List.of(
                    container -> Containers.runs(container, "patroni(\\.py)?"),
                    container -> Containers.imageName(container).matches("spilo.*|patroni"),
                    container -> container.getEnv().stream()
                            .anyMatch(env -> env.getName().matches(VARIABLES))));

    /** The first delay between checks that a standby is replaying WAL. The delay doubles each time, for about a second in total. */
    private static final Duration FIRST_PAUSE = Duration.ofMillis(30);

    private static final int REPLAY_CHECKS = 5;

    private final Container container;
    private final PatroniApi api;

    Patroni(Container container) {
        this.container = container;
        this.api = new PatroniApi(container);
    }

    @Override
    public Optional<Copyable> copyable() {
        return Optional.of(new PatroniCopy(api, new PostgresCopy(container())));
    }

    @Override
    public Optional<Failover> failover() {
        return Optional.of(new PatroniFailover(api, container()));
    }

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return Optional.of(new Reinitialisation(api, container()));
    }

    @Override
    public Optional<CatchUp> catchUp() {
        return Optional.of(new PostgresCatchUp(container()));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(new PostgresData(container()));
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new PostgresImage(container()));
    }

    @Override
    public Identity identity() {
        return new Identity(NAME, Topology.PRIMARY_AND_REPLICAS, container.getName());
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.of(new PatroniSettings(api));
    }

    @Override
    public String roleLabel() {
        return Containers.env(container, "PATRONI_KUBERNETES_ROLE_LABEL")
                .or(() -> Containers.env(container, "KUBERNETES_ROLE_LABEL"))
                .orElse(Containers.imageName(container).startsWith("spilo") ? "spilo-role" : "role");
    }

    /** Patroni drops every slot that its configuration does not mention. */
    @Override
    public void keepSlots(ComponentState state, Pod primary, List<String> slots, boolean keep) {
        JsonNode present = api.read(state, primary, "/config").path("ignore_slots");
        ArrayNode wanted = Payloads.json().createArrayNode();
        present.valueStream()
                .filter(entry -> !slots.contains(entry.path("name").asText()))
                .forEach(wanted::add);
        if (keep) {
            slots.forEach(slot -> wanted.addObject().put("name", slot));
        }
        if (wanted.size() == present.size()) {
            return;
        }
        ObjectNode patch = Payloads.json().createObjectNode().set("ignore_slots", wanted.isEmpty() ? null : wanted);
        PatroniApi.Reply reply = api.call(state, primary, "PATCH", "/config", patch);
        if (reply.status() != 200) {
            throw new IllegalStateException(
                    "Patroni did not change ignore_slots (" + reply.status() + "): " + api.reason(reply, primary));
        }
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        String roleLabel = roleLabel();
        List<Pod> pods = state.running(container());
        // Query the primary first, or WAL written between the queries would count as replica lag.
        Predicate<Pod> labelled = pod -> PatroniMember.labelSaysPrimary(pod, roleLabel);
        List<PatroniMember> members = new ArrayList<>();
        for (Predicate<Pod> batch : List.of(labelled, labelled.negate())) {
            members.addAll(Parallel.map(pods.stream().filter(batch).toList(), pod -> api.member(state, pod)));
        }
        Optional<Set<String>> synchronous = members.stream()
                .filter(PatroniMember::isPrimary)
                .findFirst()
                .flatMap(primary -> synchronousStandbys(state, primary.pod()));
        return new PatroniView(members, roleLabel, synchronous, stuckInReplay(state, members)).reading();
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        List<Pod> answering = state.answering(seen);
        Function<String, JsonNode> read =
                path -> answering.isEmpty() ? Payloads.json().missingNode() : api.read(state, answering.get(0), path);
        PatroniSurvey survey = new PatroniSurvey(
                seen,
                Parallel.map(answering, pod -> PostgresServer.ask(state, pod, container())),
                read.apply("/config"),
                read.apply("/cluster").path("members"));
        return survey.survey(Storage.unsaved(state, container(), pod -> survey.directoriesOf(pod, container)))
                .plusMemberHazards(divergences(state, seen));
    }

    /** Returns a hazard for each standby that has WAL which the primary lacks. Streaming standbys are skipped, since they cannot have any. */
    private List<Survey.MemberHazard> divergences(ComponentState state, Component seen) {
        List<Survey.MemberHazard> hazards = new ArrayList<>();
        for (Member member : seen.members()) {
            Optional<Pod> pod = state.pod(member.name());
            if (member.health() == Health.AILING && !member.leads() && pod.isPresent()) {
                PatroniMember standby = api.member(state, pod.get());
                long timeline = standby.status().path("timeline").asLong();
                new PostgresData(container())
                        .divergence(state, seen, standby.name(), timeline, standby.position())
                        .ifPresent(loss ->
                                hazards.add(new Survey.MemberHazard(member.name(), Survey.Event.DISCARD, loss)));
            }
        }
        return hazards;
    }

    @Override
    public void checkpoint(ComponentState state, Pod primary) {
        PostgresServer.checkpoint(state, primary, container());
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        new PatroniSwitchover(api, container(), roleLabel()).request(state, handover);
    }

    /** Patroni promotes any replica that is within maximum_lag_on_failover of the primary's last position, so move beyond that. */
    @Override
    public void barStaleReplicas(ComponentState state, Pod primary) {
        long tolerated = api.read(state, primary, "/config")
                .path("maximum_lag_on_failover")
                .asLong(Member.CAUGHT_UP_BYTES);
        PostgresServer.skipWal(state, primary, container(), tolerated);
    }

    /** Returns the standbys that have received WAL but are not replaying it, which would block their promotion however small the lag. */
    private Set<String> stuckInReplay(ComponentState state, List<PatroniMember> members) {
        List<PatroniMember> stuck =
                members.stream().filter(PatroniMember::hasWalToReplay).toList();
        for (int check = 0; check < REPLAY_CHECKS && !stuck.isEmpty(); check++) {
            LockSupport.parkNanos(FIRST_PAUSE.multipliedBy(1L << check).toNanos());
            stuck = stuck.stream()
                    .filter(before -> api.member(state, before.pod()).position() == before.position())
                    .filter(standby -> !PostgresServer.awaitsWal(state, standby.pod(), container()))
                    .toList();
        }
        return stuck.stream().map(PatroniMember::name).collect(Collectors.toSet());
    }

    /** Returns the names of the synchronous standbys, or empty if Patroni's synchronous_mode is off. */
    private Optional<Set<String>> synchronousStandbys(ComponentState state, Pod primary) {
        try {
            if (!PatroniSurvey.synchronous(api.read(state, primary, "/config"))) {
                return Optional.empty();
            }
            Set<String> names = new HashSet<>();
            for (JsonNode member : api.read(state, primary, "/cluster").path("members")) {
                if (member.path("role").asText().matches("sync_standby|quorum_standby")) {
                    names.add(member.path("name").asText());
                }
            }
            return Optional.of(names);
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            throw new IllegalStateException(
                    "Patroni on " + Pods.name(primary) + " did not say whether it is in synchronous mode", fault);
        }
    }
}
