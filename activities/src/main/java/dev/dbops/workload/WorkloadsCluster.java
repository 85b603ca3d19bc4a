package dev.dbops.workload;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Refusal;
import dev.dbops.isolation.CopyManifests;
import dev.dbops.isolation.Namespace;
import dev.dbops.isolation.SourceAddresses;
import dev.dbops.isolation.WorkloadCopy;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.ClusterNames;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A cluster of StatefulSets and Deployments that dbops patches directly. Each workload is stopped and started separately. */
public record WorkloadsCluster(
        String platform,
        List<HasMetadata> resources,
        List<WorkloadComponent<?>> workloads,
        Supplier<Optional<ManagedCluster>> again)
        implements StopsByComponent {
    private static final String COMPONENT = "app.kubernetes.io/component";

    /** Returns a component for each StatefulSet or Deployment, sorted by name. */
    public static List<WorkloadComponent<?>> componentsOf(
            KubernetesClient api, List<ComponentSpec> specs, EngineKind.Finder engines) {
        return specs.stream()
                .sorted(Comparator.comparing(ComponentSpec::component))
                .<WorkloadComponent<?>>map(spec -> spec.resource() instanceof StatefulSet
                        ? new StatefulSetComponent(api, spec, engines.recognise(spec, specs))
                        : new DeploymentComponent(api, spec, engines.recognise(spec, specs)))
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
    public CopyManifests copy(
            Copy copy,
            ManagedComponent database,
            ComponentState state,
            Namespace namespace,
            SourceAddresses addresses) {
        Workload workload = state.workload();
        if (workload.owner() != null) {
            throw new Refusal("dbops does not copy or restore a cluster that " + workload.owner()
                    + " runs; use that operator's own restore");
        }
        Copyable engine = database.engine().copyable().orElseThrow();
        int size = Math.max(
                1,
                workload.replicas() > 0
                        ? workload.replicas()
                        : Objects.requireNonNullElse(workload.stoppedReplicas(), 1));
        if (size > 1 && !(engine.managesRoles() && state.resource() instanceof StatefulSet)) {
            throw new Refusal(workload.title() + " has " + size + " replicas; " + Copyable.SUPPORTED);
        }
        return new WorkloadCopy(namespace, copy, state.resource(), size)
                .build(
                        database.engine().container(),
                        addresses,
                        template -> engine.isolate(template, state, namespace));
    }

    @Override
    public Optional<ManagedCluster> readAgain() {
        return again.get();
    }

    /** Describes a workload as a component, with a name that is unique among all the workloads of its cluster. */
    public static ComponentSpec specOf(HasMetadata workload, List<HasMetadata> all) {
        return specOf(componentName(workload, all), workload);
    }

    public static ComponentSpec specOf(String name, HasMetadata workload) {
        return new ComponentSpec(name, workload, ClusterNames.podSpec(workload), ClusterNames.selector(workload));
    }

    /** Names a component by its app.kubernetes.io/component label. If that is not unique, uses the workload's name, and then its name and kind. */
    private static String componentName(HasMetadata workload, List<HasMetadata> all) {
        for (Function<HasMetadata, String> naming : List.<Function<HasMetadata, String>>of(
                each -> Pods.label(each, COMPONENT).orElse(Pods.name(each)), Pods::name)) {
            String name = naming.apply(workload);
            if (all.stream().map(naming).filter(name::equals).count() == 1) {
                return name;
            }
        }
        return Pods.name(workload) + "." + workload.getKind().toLowerCase(Locale.ROOT);
    }
}
