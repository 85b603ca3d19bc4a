package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Availability;
import dev.dbops.platform.Document;
import dev.dbops.spi.BackupMethod;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.workload.StopsByComponent;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Cluster as one activity found it. Its instances are the component "postgresql", and each Pooler is another. */
record CloudNativePgCluster(ClusterApi cluster, ClusterObject found) implements StopsByComponent {
    @Override
    public String platform() {
        return "CloudNativePG";
    }

    @Override
    public List<ManagedComponent> components() {
        List<ManagedComponent> components = new ArrayList<>(List.of(instances()));
        cluster.list("Pooler").stream()
                .sorted(Comparator.comparing(Document::name))
                .forEach(pooler -> Pooler.of(cluster.api(), pooler.resource()).ifPresent(components::add));
        return components;
    }

    @Override
    public ManagedComponent component(String name) {
        return name.equals(Instances.NAME) ? instances() : StopsByComponent.super.component(name);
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
        return cluster.find().map(now -> new CloudNativePgCluster(cluster, now));
    }

    @Override
    public List<HasMetadata> resources() {
        return List.of(found.resource());
    }

    @Override
    public Optional<BackupMethod> operatorBackup(@Nullable String choice) {
        return ClusterBackup.of(cluster, found, choice);
    }

    @Override
    public String backupAdvice() {
        return ClusterBackup.ADVICE;
    }

    private Instances instances() {
        return new Instances(cluster, new InstanceEngine(cluster, found.lone()));
    }
}
