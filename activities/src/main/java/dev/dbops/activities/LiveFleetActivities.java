package dev.dbops.activities;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.FleetActivities;
import dev.dbops.fleet.Selection;
import dev.dbops.fleet.Targets;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StatusMemo;
import dev.dbops.platform.Clusters;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowStub;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Selects the clusters for a fleet run (one operation on many clusters), and cancels the run's operations that have not started. */
public record LiveFleetActivities(Clusters clusters, WorkflowClient temporal) implements FleetActivities {
    private static final Logger LOG = LoggerFactory.getLogger(LiveFleetActivities.class);

    @Override
    public Targets selectClusters(Selection selection) {
        List<ClusterRef> found = clusters.select(selection);
        if (found.isEmpty()) {
            throw new Refusal("no cluster matches " + selection
                    + "; the selector applies to the labels of StatefulSets, Deployments and operators' Clusters");
        } else if (found.size() > Targets.MOST) {
            throw new Refusal(found.size() + " clusters match " + selection + ", but one run can operate on at most "
                    + Targets.MOST + "; narrow the selector");
        }
        return new Targets(clusters.kubernetes().server(), found);
    }

    @Override
    public void cancelPending(List<String> operationIds) {
        for (String id : operationIds) {
            Heartbeat.beat();
            WorkflowStub operation = temporal.newUntypedWorkflowStub(id);
            try {
                var memo = operation.describe().getWorkflowExecutionInfo().getMemo();
                Optional<OperationStatus> status = StatusMemo.read(memo.getFieldsMap());
                if (status.isEmpty() || status.get().phase() == Phase.PENDING) {
                    operation.cancel();
                }
            } catch (WorkflowNotFoundException ended) {
                LOG.debug("{} has ended meanwhile", id, ended);
            }
        }
    }
}
