package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.StopRecord;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.BackupMethod;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.Stoppable;
import dev.dbops.steps.WorkloadActivities.Size;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Cluster as one activity found it. Its instances are the component "postgresql", and each Pooler is another. */
record CloudNativePgCluster(ClusterApi cluster, ClusterObject found) implements ManagedCluster {
    @Override
    public String platform() {
        return "CloudNativePG";
    }

    @Override
    public List<ManagedComponent> components() {
        return Stream.<ManagedComponent>concat(Stream.of(instances()), poolers())
                .toList();
    }

    @Override
    public ManagedComponent component(String name) {
        return name.equals(Instances.NAME) ? instances() : ManagedCluster.super.component(name);
    }

    @Override
    public Availability availability() {
        return new ClusterBackup(cluster, found, null)
                .fencing()
                .map(backup -> Availability.of("fenced for the cold snapshot " + backup, true, List.of()))
                .orElseGet(found::availability);
    }

    @Override
    public Optional<ManagedCluster> readAgain() {
        return Optional.ofNullable(cluster.resource().get())
                .map(now -> new CloudNativePgCluster(cluster, ClusterObject.of(now)));
    }

    @Override
    public List<HasMetadata> resources() {
        return List.of(found.resource());
    }

    @Override
    public void stop(List<String> components, Map<String, StopRecord> records) {
        components.forEach(name -> stoppable(name).stop(records.get(name)));
    }

    @Override
    public Optional<BackupMethod> operatorBackup(@Nullable String choice) {
        return ClusterBackup.of(cluster, found, choice);
    }

    @Override
    public String backupAdvice() {
        return ClusterBackup.ADVICE;
    }

    @Override
    public void start(List<Size> sizes) {
        sizes.forEach(size -> stoppable(size.component()).start(size.replicas()));
    }

    @Override
    public void forgetStop(List<String> components) {
        components.forEach(name -> stoppable(name).forgetStop());
    }

    private Stoppable stoppable(String name) {
        return (Stoppable) component(name);
    }

    private Instances instances() {
        return new Instances(cluster, new InstanceEngine(cluster, found.lone()));
    }

    private Stream<Pooler> poolers() {
        KubernetesClient api = cluster.api();
        return Kind.POOLER.in(api).inNamespace(cluster.ref().namespace()).list().getItems().stream()
                .filter(pooler ->
                        Kind.json(pooler).at("/spec/cluster/name").asText().equals(found.name()))
                .sorted(Comparator.comparing(Pods::name))
                .flatMap(pooler -> Pooler.of(api, pooler).stream());
    }
}
