package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a pod template that operations change. It holds no environment or arguments, which may be secret. */
public record Template(
        List<ContainerSpec> containers,
        @Nullable String serviceVersion,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ContainerSpec> initContainers) {
    /** One container. */
    public record ContainerSpec(String name, String image, Resources resources) {}

    /** Finds a container or an init container. */
    public ContainerSpec container(String name) {
        return allContainers().stream()
                .filter(container -> container.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no container " + name + "; choose from " + containerNames()));
    }

    public List<ContainerSpec> allContainers() {
        return Stream.concat(containers.stream(), initContainers.stream()).toList();
    }

    /** The names of the containers and init containers that have this image. */
    public List<String> containersWith(String image) {
        return allContainers().stream()
                .filter(each -> each.image().equals(image))
                .map(ContainerSpec::name)
                .toList();
    }

    public String containerNames() {
        return Names.list(allContainers().stream().map(ContainerSpec::name).toList());
    }

    /** The field of a pod's spec that has this container: containers or initContainers. */
    public String listOf(String name) {
        return initContainers.contains(container(name)) ? "initContainers" : "containers";
    }
}
