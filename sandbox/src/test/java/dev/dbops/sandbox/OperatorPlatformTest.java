package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.RoleBlind;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.workload.StatefulSetComponent;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What the platform of an operator can reuse. */
class OperatorPlatformTest extends SimulatedTest {
    @Test
    void itReadsItsStatefulSetAsAnyOtherAndIsNotRefusedForOwningIt() {
        StatefulSet owned = Manifests.database("db", "db", 2);
        owned.getMetadata()
                .setOwnerReferences(List.of(new OwnerReference("example.com/v1", true, true, "Database", "db", "1")));
        namespace.create(Manifests.configuration("db"), owned);
        StatefulSet set = namespace.get(StatefulSet.class, "db");
        ComponentSpec componentSpec = new ComponentSpec(
                "db", set, set.getSpec().getTemplate().getSpec(), set.getSpec().getSelector());

        try (Kubernetes kubernetes = SANDBOX.kubernetes().connect()) {
            ComponentState state = new StatefulSetComponent(kubernetes.api(), componentSpec, RoleBlind.byChoice("db")) {
                @Override
                protected Optional<String> owner(StatefulSet workload) {
                    return Optional.empty();
                }
            }.read(kubernetes, new ClusterRef(set.getMetadata().getNamespace(), "db"));

            assertThat(state.pods()).extracting(Pods::name).containsExactly("db-0", "db-1");
            assertThat(state.layout().claim("data", state.layout().member(2))).isEqualTo("data-db-2");
            assertThat(state.workload().owner()).isNull();
        }
        assertThat(refuse("scale db --replicas 3")).contains("owned by Database db");
    }
}
