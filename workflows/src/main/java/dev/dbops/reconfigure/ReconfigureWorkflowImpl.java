package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Plan;
import dev.dbops.operation.Run;
import java.util.List;

/** The shared lifecycle, with a plan made from what each component's database says of the change. */
public final class ReconfigureWorkflowImpl extends Operation implements ReconfigureWorkflow {
    @Override
    public OperationStatus run(ReconfigureRequest request) {
        return carryOut(
                request,
                (cluster, run) -> Plan.forEach(components(request, cluster, run), component -> {
                    Wish wish = ReconfigurePlanner.wish(request, cluster, component);
                    Assessment assessment = run.activities(SettingsActivities.class)
                            .assessSettings(run.scope(component.name()), component, wish);
                    return ReconfigurePlanner.plan(component, wish, assessment, request.policy());
                }));
    }

    private static List<Component> components(ReconfigureRequest request, Cluster cluster, Run run) {
        return request.restore() == null
                ? ReconfigurePlanner.components(request, cluster)
                : cluster.select(
                        run.activities(SettingsActivities.class).componentsSavedBy(cluster.ref(), request.restore()));
    }
}
