package dev.dbops.engine;

import dev.dbops.component.ComponentSpec;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.PlainServer;
import dev.dbops.spi.UnmanagedServer;
import io.fabric8.kubernetes.api.model.Container;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Recognises a database that is deployed with no manager. It comes after the managed kinds of the same database in the registry.
 *
 * @param checks creates the database's storage, data and version checks, given its container's name
 */
public record FixedRolesKind(
        String name,
        KnownDatabase database,
        Function<String, UnmanagedServer> checks,
        Function<Container, PlainServer> server)
        implements EngineKind {
    @Override
    public boolean recognises(ComponentSpec component, List<ComponentSpec> cluster) {
        return !component.operated()
                && FixedRoles.canRun(component.resource())
                && container(component).isPresent();
    }

    @Override
    public Engine create(ComponentSpec component, List<ComponentSpec> cluster) {
        Container container =
                container(component).orElse(component.pod().getContainers().get(0));
        List<ComponentSpec> siblings = cluster.stream()
                .filter(other -> !other.equals(component) && container(other).isPresent())
                .toList();
        RoleBlind fallback =
                new RoleBlind(container.getName(), database, siblings, false, checks.apply(container.getName()));
        return new FixedRoles(name, database, fallback, server.apply(container));
    }

    /** Returns the database's container, unless an earlier container runs another database, for which this one is only a cache or a tool. */
    private Optional<Container> container(ComponentSpec component) {
        Optional<KnownDatabase> main = component.pod().getContainers().stream()
                .flatMap(each -> KnownDatabase.in(each).stream())
                .findFirst();
        return database.containerIn(component.pod()).filter(any -> main.equals(Optional.of(database)));
    }
}
