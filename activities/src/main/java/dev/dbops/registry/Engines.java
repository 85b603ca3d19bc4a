package dev.dbops.registry;

import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.Profile;
import dev.dbops.engine.ProfileEngine;
import dev.dbops.engine.RoleBlind;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import java.util.List;
import java.util.Optional;

/** Chooses a component's engine: by annotation, else by profile, else by the look of its pod template. */
public final class Engines {
    private static final String ANNOTATION = "dbops.dev/engine";

    private Engines() {}

    public static Engine recognise(ComponentSpec component, List<ComponentSpec> cluster) {
        Optional<String> named =
                Pods.annotation(component.resource(), ANNOTATION).map(String::strip);
        if (named.isPresent() && !named.get().equals(Engine.NONE)) {
            return Registry.ENGINES.stream()
                    .filter(kind -> kind.name().equals(named.get()))
                    .findFirst()
                    .orElseThrow(() -> new Refusal(ANNOTATION + " on " + Pods.name(component.resource()) + " is '"
                            + named.get() + "'; choose from "
                            + Names.list(Registry.ENGINES.stream()
                                    .map(EngineKind::name)
                                    .toList()) + ", " + Engine.NONE))
                    .create(component, cluster);
        }
        Optional<Profile> profile = Profile.of(component.resource());
        if (profile.isPresent() && profile.get().roleLabel() != null) {
            return new ProfileEngine(profile.get(), component.firstContainer());
        }
        return Registry.ENGINES.stream()
                .filter(kind -> named.isEmpty() && kind.recognises(component, cluster))
                .findFirst()
                .map(kind -> kind.create(component, cluster))
                .orElseGet(() -> roleBlind(RoleBlind.of(component, cluster), named.isPresent()));
    }

    private static RoleBlind roleBlind(RoleBlind found, boolean independent) {
        RoleBlind blind = independent ? found.withIndependentMembers() : found;
        return Optional.ofNullable(blind.database())
                .flatMap(database -> UnmanagedServers.of(database, blind.container()))
                .map(blind::askedThrough)
                .orElse(blind);
    }
}
