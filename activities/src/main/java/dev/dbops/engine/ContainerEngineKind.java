package dev.dbops.engine;

import dev.dbops.component.ComponentSpec;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Recognises a database by matching one container of the pod template.
 *
 * @param engine creates the engine, given the container and a generic fallback for unsupported kinds of replication
 * @param matchers the tests for the database's container, most reliable first
 */
public record ContainerEngineKind(
        String name, BiFunction<Container, RoleBlind, Engine> engine, List<Predicate<Container>> matchers)
        implements EngineKind {
    public ContainerEngineKind(String name, Function<Container, Engine> engine, List<Predicate<Container>> matchers) {
        this(name, (container, fallback) -> engine.apply(container), matchers);
    }

    @Override
    public boolean recognises(ComponentSpec component, List<ComponentSpec> cluster) {
        return component.containersBy(matchers).findFirst().isPresent();
    }

    @Override
    public Engine create(ComponentSpec component, List<ComponentSpec> cluster) {
        Container first = component.pod().getContainers().get(0);
        return engine.apply(
                component.containersBy(matchers).findFirst().orElse(first), RoleBlind.of(component, cluster));
    }
}
