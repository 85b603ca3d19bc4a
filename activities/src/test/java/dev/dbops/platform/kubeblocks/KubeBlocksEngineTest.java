package dev.dbops.platform.kubeblocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.RestartHooks;
import dev.dbops.workload.Ordinals;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeBlocksEngineTest {
    private static final Survey.MemberHazard AT_START = new Survey.MemberHazard(
            "db-1", Survey.Event.NEXT_START, HazardCode.DATA_LOSS.of("it would start empty", "fix it"));
    private static final Component TWO =
            new Component("db", null, null, List.of(Member.absent("db-0"), Member.absent("db-1")));

    /** One that only its members can show to fit. */
    private record Asked(DatabaseState answer) implements Engine, RestartHooks {
        @Override
        public Identity identity() {
            return new Identity("asked", Topology.QUORUM, "db");
        }

        @Override
        public boolean mayFallBack() {
            return true;
        }

        @Override
        public DatabaseState observe(ComponentState state) {
            return answer;
        }

        @Override
        public Survey survey(ComponentState state, Component seen) {
            return Survey.of(Map.of(), List.of()).plusMemberHazards(List.of(AT_START));
        }

        @Override
        public Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
            return Pending.of("it would bootstrap a group");
        }
    }

    private static Pod pod(String name, String role, String image) {
        return new PodBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels(KubeBlocksEngine.ROLE, role)
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("db")
                .withImage(image)
                .endContainer()
                .endSpec()
                .withNewStatus()
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .addNewContainerStatus()
                .withName("db")
                .withNewState()
                .withNewRunning()
                .endRunning()
                .endState()
                .endContainerStatus()
                .endStatus()
                .build();
    }

    private static ComponentState state(String image) {
        List<Pod> pods = List.of(pod("db-0", "primary", image), pod("db-1", "secondary", image));
        return new ComponentState(
                null,
                new ClusterRef("test", "shop"),
                "db",
                null,
                pods.get(0),
                pods.get(0).getSpec(),
                List.of("db-0", "db-1"),
                pods,
                Set.of(),
                null,
                new Ordinals("db", 0, List.of("data")));
    }

    private static KubeBlocksEngine engine(boolean quorum, Optional<Engine> database, boolean labelsByChoice) {
        Definition definition = new Definition(
                null, state("any").podSpec(), "primary", quorum, List.of(), List.of(), Optional.empty(), null, null);
        return new KubeBlocksEngine(new Release10(), definition, database, labelsByChoice);
    }

    @Test
    void aDatabaseThatCanBeAskedGivesItsLagItsVersionsAndItsHazards() {
        Versions opens = new Versions(new Versions.Series(8, 0), null, "it says so");
        Map<String, MemberState> members = Map.of(
                "db-0", MemberState.healthy(Role.PRIMARY), "db-1", MemberState.following(Lag.Unit.SECONDS.of(60)));
        KubeBlocksEngine engine = engine(
                true, Optional.of(new Asked(new DatabaseState(members, List.of(), Map.of(), null, opens))), false);
        ComponentState state = state("mongo:8.0");

        assertThat(engine.observe(state).members().get("db-1").health()).isEqualTo(Health.LAGGING);
        assertThat(engine.observe(state).opens()).isEqualTo(opens);
        assertThat(engine.survey(state, TWO).hazards()).isEmpty();
        assertThat(engine.survey(state, TWO).memberHazards()).containsExactly(AT_START);
        assertThat(engine.rejoin(state, TWO, List.of("db-1")))
                .as("with no primary")
                .isEmpty();
    }

    @Test
    void oneThatIsReplicatedInAnotherWayKeepsItsLabelsAndIsRefused() {
        DatabaseState misfit = new DatabaseState(
                Map.of(),
                List.of(),
                Map.of(Limitation.NO_HANDOVER, "db runs MySQL with classic replication"),
                Topology.ROLE_BLIND,
                null);
        KubeBlocksEngine engine = engine(false, Optional.of(new Asked(misfit)), false);
        ComponentState state = state("apecloud/mysql:8.0.33");

        assertThat(engine.observe(state).members().get("db-0").role()).isEqualTo(Role.PRIMARY);
        assertThat(engine.observe(state).topology()).isEqualTo(Topology.PRIMARY_AND_REPLICAS);
        assertThat(engine.survey(state, TWO).hazards())
                .singleElement()
                .matches(Hazard::refuses)
                .satisfies(hazard -> assertThat(hazard.explain())
                        .startsWith("not-replicated: db runs MySQL with classic replication, so its replicas' lag"));
        assertThat(engine.survey(state, TWO).hazards(Survey.Event.NEXT_START, TWO.memberNames()))
                .as("a stop")
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "mongo:4.4, true, false, true",
        "postgres:15, false, false, true",
        "mysql:8.0, true, false, false",
        "mysql:8.0, false, true, false",
        "shop/own-database:1, false, false, false"
    })
    void labelsAloneDoForAQuorumByChoiceOrForAnUnknownDatabase(
            String image, boolean quorum, boolean byChoice, boolean refused) {
        assertThat(engine(quorum, Optional.empty(), byChoice)
                        .survey(state(image), TWO)
                        .hazards(HazardCode.NOT_REPLICATED))
                .hasSize(refused ? 1 : 0);
    }

    /** A method that is added to these has a default, so forgetting it here would compile. */
    @Test
    void allThatAnEngineOffersIsPassedOnButWhatKubeBlocksDoesItself() {
        List<String> passedOn = Stream.of(KubeBlocksEngine.class.getDeclaredMethods())
                .map(Method::getName)
                .toList();

        assertThat(Stream.of(Engine.class, RestartHooks.class)
                        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                        .filter(Method::isDefault)
                        .map(Method::getName)
                        .filter(name -> !name.equals("restartHooks")) // it implements RestartHooks itself
                        .filter(name -> !passedOn.contains(name)))
                .isSubsetOf(
                        "name",
                        "topology",
                        "container",
                        "mayFallBack",
                        "holdsState",
                        "copyable",
                        "scaler",
                        "needsBootstrap",
                        "failover");
    }
}
