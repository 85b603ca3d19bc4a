package dev.dbops.spi;

import dev.dbops.component.ComponentSpec;
import java.util.List;

/** Recognises one kind of database from a pod template, and creates its {@link Engine}. */
public interface EngineKind {
    String name();

    /** Whether the component runs this database. {@code cluster} lists all the components of its cluster. */
    boolean recognises(ComponentSpec component, List<ComponentSpec> cluster);

    /** Creates the engine. If the annotation dbops.dev/engine selects it, this is called even when {@link #recognises} is false. */
    Engine create(ComponentSpec component, List<ComponentSpec> cluster);

    /** Chooses the engine (the database-specific code) for a component. Each {@link Platform} is given a Finder. */
    @FunctionalInterface
    interface Finder {
        Engine recognise(ComponentSpec component, List<ComponentSpec> cluster);
    }
}
