package dev.dbops.workload;

import dev.dbops.cluster.StopRecord;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent.Stoppable;
import dev.dbops.steps.WorkloadActivities.Size;
import java.util.List;
import java.util.Map;

/** A cluster whose components are each stopped and started by a separate write. */
public interface StopsByComponent extends ManagedCluster {
    default Stoppable stoppable(String component) {
        return (Stoppable) component(component);
    }

    @Override
    default void stop(List<String> components, Map<String, StopRecord> records) {
        components.forEach(name -> stoppable(name).stop(records.get(name)));
    }

    @Override
    default void start(List<Size> sizes) {
        sizes.forEach(size -> stoppable(size.component()).start(size.replicas()));
    }

    @Override
    default void forgetStop(List<String> components) {
        components.forEach(name -> stoppable(name).forgetStop());
    }
}
