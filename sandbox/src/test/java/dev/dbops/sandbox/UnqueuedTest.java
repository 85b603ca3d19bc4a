package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step.Skip;
import dev.dbops.restart.RestartRequest;
import dev.dbops.sandbox.cluster.Manifests;
import org.junit.jupiter.api.Test;

/** A descriptor may say that its operation does not need the cluster to itself. */
public class UnqueuedTest extends SimulatedTest {
    public static final class Glance extends Operation implements RepeatingWorkflow {
        @Override
        public OperationStatus run(RestartRequest request) {
            OperationDefinition unqueued = new OperationDefinition(
                    RestartRequest.class,
                    Glance.class,
                    Availability.Need.RUNNING,
                    false,
                    FinishedOperation.none("it only looks"));
            return carryOut(
                    unqueued,
                    request,
                    (cluster, context) -> Plan.of(new Skip(Label.of("glance", "glance"), "nothing to do")));
        }
    }

    @Test
    void itRunsWhileAnotherHoldsTheCluster() {
        namespace.create(Manifests.cluster("db", 1));
        Given.foreignQueue(namespace, 1);

        assertThat(RepeatingRestart.runOn(SANDBOX, namespace, Glance.class).phase())
                .isEqualTo(Phase.SUCCEED);
    }
}
