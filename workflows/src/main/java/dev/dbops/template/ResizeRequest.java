package dev.dbops.template;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Resources;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import org.jspecify.annotations.Nullable;

/**
 * A request to change a container's CPU and memory.
 *
 * @param container the container to resize, or null for the database container
 * @param resources exact requests and limits, in place of cpu and memory
 */
public record ResizeRequest(
        Target target,
        Options options,
        @Nullable String container,
        @Nullable String cpu,
        @Nullable String memory,
        @Nullable Resources resources)
        implements OperationRequest {
    public ResizeRequest {
        Target.require(target);
        options = Options.orDefault(options);
        if ((cpu == null && memory == null) == (resources == null)) {
            throw new Refusal(
                    resources == null
                            ? "give --cpu, --memory or both"
                            : "a resize request cannot combine the field 'resources' with 'cpu' or 'memory'");
        }
        if (cpu != null && Quantities.compare(cpu, "1m") < 0) {
            throw new Refusal("cpu must be at least 1m");
        }
        if (memory != null) {
            Quantities.requireBytes("memory", memory);
        }
        if (resources != null) {
            resources.limits().values().forEach(Quantities::parse);
            resources.requests().forEach((name, request) -> {
                String limit = resources.limits().getOrDefault(name, request);
                if (Quantities.compare(request, limit) > 0) {
                    throw new Refusal("the container's " + name + " request, " + request + ", is above its limit, "
                            + limit + "; lower the request or raise the limit");
                }
            });
        }
    }

    TemplateValue valueFor(Component component) {
        String name = requireNonNullElse(container, component.database().container());
        Resources wanted = component.workload().template().container(name).resources();
        wanted = cpu == null ? wanted : wanted.requesting("cpu", cpu);
        wanted = memory == null ? wanted : wanted.requesting("memory", memory);
        return new TemplateValue.Sizing(name, requireNonNullElse(resources, wanted));
    }

    @Override
    public void validate() {
        OperationRequest.super.validate();
        if (cpu != null) {
            Quantities.requirePossible("cpu", cpu);
        }
        if (memory != null) {
            Quantities.requirePossible("memory", memory);
        }
        if (resources != null) {
            resources.requests().forEach(Quantities::requirePossible);
            resources.limits().forEach(Quantities::requirePossible);
        }
    }

    @Override
    public OperationType type() {
        return OperationType.RESIZE;
    }

    @Override
    public ResizeRequest with(Target target, Options options) {
        return new ResizeRequest(target, options, container, cpu, memory, resources);
    }
}
