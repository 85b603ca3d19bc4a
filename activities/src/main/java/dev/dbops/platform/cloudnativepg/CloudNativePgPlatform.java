package dev.dbops.platform.cloudnativepg;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Refusal;
import dev.dbops.isolation.CopyManifests;
import dev.dbops.isolation.Namespace;
import dev.dbops.isolation.SourceAddresses;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.platform.Document;
import dev.dbops.spi.BackupMethod;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.OperatorRecovery;
import dev.dbops.spi.Platform;
import dev.dbops.workload.StopsByComponent;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds CloudNativePG Clusters and their Poolers. The worker needs RBAC permissions for these resources only if it operates on them. */
public record CloudNativePgPlatform(KubernetesClient api) implements Platform {
    @Override
    public List<RbacRules> rbacRules() {
        return List.of(new RbacRules("cloudnativepg", "cloudnativepg.enabled", false));
    }

    @Override
    public Optional<ManagedCluster> find(ClusterRef ref) {
        ClusterApi cluster = new ClusterApi(api, ref);
        try {
            return cluster.find().map(found -> new CloudNativePgCluster(cluster, found));
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            // Refuse if CloudNativePG pods with this cluster name exist. Otherwise the Pooler's Deployment could be
            // mistaken for the whole cluster.
            if (ref.name().length() <= 63 && !cluster.pods().isEmpty()) {
                throw new Refusal(ref + " is run by CloudNativePG, but the worker may not read clusters in "
                        + ClusterApi.GROUP + "; set the chart's value cloudnativepg.enabled");
            }
            return Optional.empty();
        }
    }

    @Override
    public List<String> names(String namespace) {
        return select(namespace, "").stream().map(ClusterRef::name).toList();
    }

    @Override
    public List<ClusterRef> select(@Nullable String namespace, String selector) {
        try {
            return ClusterApi.kind("Cluster").labelled(api, namespace, selector).stream()
                    .map(Document::ref)
                    .toList();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403, 404);
            return List.of();
        }
    }

    /** A CloudNativePG Cluster. Its PostgreSQL instances form the component "postgresql", and each Pooler is a further component. */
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
                    .forEach(pooler ->
                            Pooler.of(cluster.api(), pooler.resource()).ifPresent(components::add));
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
        public CopyManifests copy(
                Copy copy,
                ManagedComponent database,
                ComponentState state,
                Namespace namespace,
                SourceAddresses addresses) {
            return new ClusterRecovery(cluster, found).copy(copy, namespace);
        }

        @Override
        public Optional<OperatorRecovery> recovery() {
            return Optional.of(new ClusterRecovery(cluster, found));
        }

        @Override
        public String backupAdvice() {
            return ClusterBackup.ADVICE;
        }

        private Instances instances() {
            return new Instances(cluster, new InstanceEngine(cluster, found.lone()));
        }
    }
}
