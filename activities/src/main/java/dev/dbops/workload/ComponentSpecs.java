package dev.dbops.workload;

import dev.dbops.component.ComponentSpec;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Reads StatefulSets and Deployments as components. */
public final class ComponentSpecs {
    private static final String COMPONENT = "app.kubernetes.io/component";

    private ComponentSpecs() {}

    /** Its name is unique among all the workloads of its cluster. */
    public static ComponentSpec of(HasMetadata workload, List<HasMetadata> all) {
        PodTemplateSpec template = workload instanceof StatefulSet set
                ? set.getSpec().getTemplate()
                : ((Deployment) workload).getSpec().getTemplate();
        return new ComponentSpec(componentName(workload, all), workload, template.getSpec(), selector(workload));
    }

    public static LabelSelector selector(HasMetadata workload) {
        return workload instanceof StatefulSet set
                ? set.getSpec().getSelector()
                : ((Deployment) workload).getSpec().getSelector();
    }

    /** Workloads that share a component label are told apart by their names, and those that share a name by their kinds. */
    private static String componentName(HasMetadata workload, List<HasMetadata> all) {
        List<Function<HasMetadata, String>> namings =
                List.of(each -> Pods.label(each, COMPONENT).orElse(Pods.name(each)), Pods::name);
        return namings.stream()
                .filter(naming -> all.stream()
                                .map(naming)
                                .filter(naming.apply(workload)::equals)
                                .count()
                        == 1)
                .map(naming -> naming.apply(workload))
                .findFirst()
                .orElse(Pods.name(workload) + "." + workload.getKind().toLowerCase(Locale.ROOT));
    }
}
