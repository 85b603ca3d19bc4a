package dev.dbops.platform.operators;

import dev.dbops.cluster.Cluster.Restriction;
import dev.dbops.component.ComponentSpec;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.workload.ComponentSpecs;
import dev.dbops.workload.WorkloadsCluster;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes a cluster of the workloads that a name found, of which an operator has made at least one. */
record Assembly(KubernetesClient api, EngineKind.Finder engines, Parts parts, List<HasMetadata> workloads) {
    ManagedCluster cluster() {
        List<Part> found =
                workloads.stream().flatMap(each -> parts.of(each).stream()).toList();
        WorkloadsCluster plain = new WorkloadsCluster(
                found.get(0).operator().name(),
                workloads,
                WorkloadsCluster.componentsOf(
                        api, workloads.stream().map(this::componentSpec).toList(), this::engine),
                Optional::empty);
        Map<String, List<Part>> byComponent = new LinkedHashMap<>();
        found.forEach(part -> byComponent
                .computeIfAbsent(componentName(part), name -> new ArrayList<>())
                .add(part));
        List<ManagedComponent> components = new ArrayList<>(plain.components());
        List<Restriction> restrictions = new ArrayList<>();
        byComponent.forEach((name, its) -> {
            List<ManagedComponent> pieces = its.stream()
                    .map(part -> plain.component(componentSpec(part.workload()).component()))
                    .toList();
            OperatedComponent component = new OperatedComponent(name, its.get(0).owner(), pieces);
            components.removeAll(pieces);
            components.add(component);
            restrictions.addAll(new Restrictions(name, its, component.engine().topology()).all());
        });
        components.sort(Comparator.comparing(ManagedComponent::name));
        return new OperatedCluster(plain, components, restrictions);
    }

    private String componentName(Part part) {
        return part.duty() == Part.Duty.MEMBER
                ? part.cluster().name() + "-instances"
                : componentSpec(part.workload()).component();
    }

    /** Redis has the Sentinels of its own cluster, even where the name did not find them, before any others. */
    private Engine engine(ComponentSpec component, List<ComponentSpec> found) {
        Stream<ComponentSpec> kin = parts.of(component.resource()).stream()
                .flatMap(part -> parts.of(part.cluster()).stream())
                .map(part -> componentSpec(part.workload()));
        return engines.recognise(
                component, Stream.concat(kin, found.stream()).distinct().toList());
    }

    private ComponentSpec componentSpec(HasMetadata workload) {
        ComponentSpec written = ComponentSpecs.of(workload, workloads);
        return parts.of(workload)
                .map(part -> {
                    Container first = part.operator()
                            .asStarted(part, written.pod().getContainers().get(0));
                    return new ComponentSpec(
                            written.component(),
                            workload,
                            new PodSpecBuilder(written.pod())
                                    .setToContainers(0, first)
                                    .build(),
                            written.selector());
                })
                .orElse(written);
    }
}
