package dev.dbops.engine;

import dev.dbops.component.ComponentSpec;
import dev.dbops.container.Containers;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * An engine for one of the ways in which a server can be replicated. The pod template shows only the server, so the engine is
 * given what to fall back on where the members show another way.
 */
public record Presumed(String name, BiFunction<Container, RoleBlind, Engine> engine, List<Predicate<Container>> signs)
        implements EngineKind {
    /** The server's image also serves as a client or a tool. */
    public static Predicate<Container> imageOfServer(String names) {
        return container ->
                Containers.imageName(container).matches(names) && !Containers.runs(container, "sleep|tail|\\w+dump");
    }

    /** A container that has been Ready for this long without a server is not about to start one. */
    public static boolean pastStarting(Pod pod) {
        return Pods.readyFor(pod, Duration.ofMinutes(2));
    }

    @Override
    public boolean recognises(ComponentSpec component, List<ComponentSpec> cluster) {
        return component.containersBy(signs).findFirst().isPresent();
    }

    @Override
    public Engine create(ComponentSpec component, List<ComponentSpec> cluster) {
        return new KnownBySigns(name, container -> engine.apply(container, RoleBlind.of(component, cluster)), signs)
                .create(component, cluster);
    }
}
