package dev.dbops.workload;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.StopRecord;
import dev.dbops.component.ComponentSpec;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.steps.WorkloadActivities.Size;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Workloads that belong together and that dbops writes directly. Each keeps its own record of a stop. */
public record WorkloadsCluster(
        String platform,
        List<HasMetadata> resources,
        List<WorkloadComponent<?>> workloads,
        Supplier<Optional<ManagedCluster>> again)
        implements ManagedCluster {
    /** The components of these StatefulSets and Deployments, in the order of their names. */
    public static List<WorkloadComponent<?>> componentsOf(
            KubernetesClient api, List<ComponentSpec> specs, EngineKind.Finder engines) {
        return specs.stream()
                .sorted(Comparator.comparing(ComponentSpec::component))
                .<WorkloadComponent<?>>map(componentSpec -> componentSpec.resource() instanceof StatefulSet
                        ? new StatefulSetComponent(api, componentSpec, engines.recognise(componentSpec, specs))
                        : new DeploymentComponent(api, componentSpec, engines.recognise(componentSpec, specs)))
                .toList();
    }

    @Override
    public List<ManagedComponent> components() {
        return List.copyOf(workloads);
    }

    @Override
    public Availability availability() {
        return workloads.stream().allMatch(WorkloadComponent::foundAtZero)
                ? Availability.stopped()
                : Availability.running();
    }

    @Override
    public Optional<ManagedCluster> readAgain() {
        return again.get();
    }

    @Override
    public void stop(List<String> components, Map<String, StopRecord> records) {
        components.forEach(name -> workload(name).stop(records.get(name)));
    }

    @Override
    public void start(List<Size> sizes) {
        sizes.forEach(size -> workload(size.component()).start(size.replicas()));
    }

    @Override
    public void forgetStop(List<String> components) {
        components.forEach(name -> workload(name).forgetStop());
    }

    private WorkloadComponent<?> workload(String name) {
        return (WorkloadComponent<?>) component(name);
    }
}
