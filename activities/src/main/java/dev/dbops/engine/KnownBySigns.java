package dev.dbops.engine;

import dev.dbops.component.ComponentSpec;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** An engine that is known by one container of its pods. The first sign is the surest. */
public record KnownBySigns(String name, Function<Container, Engine> engine, List<Predicate<Container>> signs)
        implements EngineKind {
    @Override
    public boolean recognises(ComponentSpec component, List<ComponentSpec> cluster) {
        return component.containersBy(signs).findFirst().isPresent();
    }

    @Override
    public Engine create(ComponentSpec component, List<ComponentSpec> cluster) {
        Container first = component.pod().getContainers().get(0);
        return engine.apply(component.containersBy(signs).findFirst().orElse(first));
    }
}
