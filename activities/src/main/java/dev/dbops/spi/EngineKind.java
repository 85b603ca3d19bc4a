package dev.dbops.spi;

import dev.dbops.component.ComponentSpec;
import java.util.List;

/** Recognises one kind of database from a pod template, and creates its {@link Engine}. */
public interface EngineKind {
    /** The value of the annotation dbops.dev/engine that selects this engine. */
    String name();

    /** Whether the component runs this database. {@code cluster} lists all the components of its cluster. */
    boolean recognises(ComponentSpec component, List<ComponentSpec> cluster);

    /** Also called for a component that was not recognised, if the annotation selects this engine. */
    Engine create(ComponentSpec component, List<ComponentSpec> cluster);

    /** Chooses a component's engine. The registry passes one to each platform. */
    @FunctionalInterface
    interface Finder {
        Engine recognise(ComponentSpec component, List<ComponentSpec> cluster);
    }
}
