package dev.dbops.spi;

import dev.dbops.component.ComponentSpec;
import java.util.List;

/** A built-in engine, and how to know it from a pod template. */
public interface EngineKind {
    /** As the annotation dbops.dev/engine gives it. */
    String name();

    boolean recognises(ComponentSpec component, List<ComponentSpec> cluster);

    /** Also called for a component that was not recognised, where the annotation insists. */
    Engine create(ComponentSpec component, List<ComponentSpec> cluster);

    /** Chooses a component's engine. The registry gives one to each platform. */
    @FunctionalInterface
    interface Finder {
        Engine recognise(ComponentSpec component, List<ComponentSpec> cluster);
    }
}
