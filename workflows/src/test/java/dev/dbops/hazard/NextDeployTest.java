package dev.dbops.hazard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Examples;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The lab's GitOpsTest holds these forecasts against the real Helm. */
class NextDeployTest {
    private static final Deployer HELM_4 = new Deployer("Helm", true, List.of("spec.replicas"), Map.of());
    private static final Disturbance STOP = new Disturbance.Shutdown("db");

    @Test
    void aScaleInSeveralStepsIsForecastOnceWithItsLastCount() {
        assertThat(forecast(HELM_4, replicas(4), replicas(5)))
                .endsWith("will revert this change; copy to the source: spec.replicas: 5");
    }

    @Test
    void onlyAStopKeepsTheCountFromItsManager() {
        assertThat(forecast(HELM_4, STOP, replicas(0))).contains("will fail on a conflict");
        assertThat(forecast(HELM_4, replicas(0))).contains("will revert this change");
    }

    @Test
    void aToolThatForcesItsWayStartsWhatWasStopped() {
        assertThat(forecast(new Deployer("Flux", false, List.of("spec.replicas"), Map.of()), STOP, replicas(0)))
                .contains("Flux", "start it");
    }

    @Test
    void aFieldThatTheSourceDoesNotSetIsKept() {
        assertThat(forecast(new Deployer("Helm", true, List.of(), Map.of()), replicas(4)))
                .contains("will keep this change");
    }

    @Test
    void aQuorumIsNotScaledWhileASyncWouldPutItsPodsBack() {
        Deployer argo = new Deployer("Argo CD", false, List.of("spec.replicas"), Map.of());
        Deployer leavesTheCount = new Deployer("Argo CD", false, List.of(), Map.of());

        assertThat(hazard(argo, Topology.QUORUM, 3, replicas(4)).refuses()).isTrue();
        assertThat(hazard(argo, Topology.QUORUM, 3, replicas(2)).refuses()).isTrue();
        assertThat(hazard(argo, Topology.QUORUM, 0, replicas(3)).refuses())
                .as("a start")
                .isFalse();
        assertThat(hazard(argo, Topology.PRIMARY_AND_REPLICAS, 3, replicas(4)).refuses())
                .isFalse();
        assertThat(hazard(leavesTheCount, Topology.QUORUM, 3, replicas(4)).refuses())
                .isFalse();
        assertThat(hazard(HELM_4, Topology.QUORUM, 3, replicas(4)).refuses()).isFalse();
    }

    private static Disturbance replicas(int count) {
        return Disturbance.SpecChange.ofReplicas("db", count);
    }

    private static String forecast(Deployer deployer, Disturbance... plan) {
        return hazard(deployer, Topology.PRIMARY_AND_REPLICAS, 3, plan).message();
    }

    private static Hazard hazard(Deployer deployer, Topology topology, int size, Disturbance... plan) {
        Component plain = Examples.with(Examples.healthy(0, size), topology);
        Workload workload = new Workload(
                "StatefulSet db",
                Workload.ReplacedBy.BY_DBOPS,
                Set.of(),
                size,
                null,
                plain.workload().template(),
                null,
                deployer.name(),
                null,
                null,
                null,
                null,
                null,
                deployer);
        Component deployed = new Component("db", workload, plain.database(), plain.members(), Survey.STATELESS);
        List<Hazard> forecasts = Hazards.of(List.of(plan), Examples.cluster(deployed)).stream()
                .filter(hazard -> hazard.is(HazardCode.REVERTED_BY_OWNER))
                .toList();
        assertThat(forecasts).hasSize(1);
        return forecasts.get(0);
    }
}
