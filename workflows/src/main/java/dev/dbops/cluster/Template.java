package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a pod template that operations change. It holds no environment or arguments, which may be secret. */
public record Template(
        List<ContainerSpec> containers, @Nullable String serviceVersion) {
    /** One container. */
    public record ContainerSpec(String name, String image, Resources resources) {}

    public ContainerSpec container(String name) {
        return containers.stream()
                .filter(container -> container.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no container " + name + "; choose from " + containerNames()));
    }

    public String containerNames() {
        return Names.list(containers.stream().map(ContainerSpec::name).toList());
    }
}
