package dev.dbops.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.dbops.failure.Refusal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a pod template that dbops changes. Environment variables and arguments are left out, because they may contain secrets. */
public record Template(
        List<ContainerSpec> containers,
        @Nullable String serviceVersion,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ContainerSpec> initContainers) {
    public record ContainerSpec(String name, String image, Resources resources) {}

    /** Returns the container or init container with this name, and refuses the operation if there is none. */
    public ContainerSpec container(String name) {
        return allContainers().stream()
                .filter(container -> container.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no container " + name + "; choose from " + containerNames()));
    }

    public List<ContainerSpec> allContainers() {
        return Stream.concat(containers.stream(), initContainers.stream()).toList();
    }

    /** Returns the names of the containers and init containers that use the image. */
    public List<String> containersWith(String image) {
        return allContainers().stream()
                .filter(each -> each.image().equals(image))
                .map(ContainerSpec::name)
                .toList();
    }

    public String containerNames() {
        return Names.list(allContainers().stream().map(ContainerSpec::name).toList());
    }

    /** Returns the name of the pod spec field that lists the container: "containers" or "initContainers". */
    public String listOf(String name) {
        return initContainers.contains(container(name)) ? "initContainers" : "containers";
    }
}
