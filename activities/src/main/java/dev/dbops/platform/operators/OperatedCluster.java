package dev.dbops.platform.operators;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster.Restriction;
import dev.dbops.cluster.StopRecord;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.steps.WorkloadActivities.Size;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;

/**
 * An operator's workloads, and any plain ones that share their instance label.
 *
 * @param plain the same with a component for each workload, through which the plain ones stop and start
 */
record OperatedCluster(ManagedCluster plain, List<ManagedComponent> components, List<Restriction> restrictions)
        implements ManagedCluster {
    @Override
    public String platform() {
        return plain.platform();
    }

    @Override
    public Availability availability() {
        return plain.availability();
    }

    @Override
    public List<HasMetadata> resources() {
        return plain.resources();
    }

    @Override
    public void stop(List<String> names, Map<String, StopRecord> records) {
        plain.stop(names, records);
    }

    @Override
    public void start(List<Size> sizes) {
        plain.start(sizes);
    }

    @Override
    public void forgetStop(List<String> names) {
        plain.forgetStop(names);
    }
}
