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

/** Chooses a component's engine from its dbops.dev/engine annotation, else its dbops.dev/profile annotation, else its pod template. */
public final class Engines {
    private static final String ANNOTATION = "dbops.dev/engine";

    private Engines() {}

    public static Engine recognise(ComponentSpec component, List<ComponentSpec> cluster) {
        String named = Pods.annotation(component.resource(), ANNOTATION)
                .map(String::strip)
                .orElse(null);
        if (named != null && !named.equals(Engine.NONE)) {
            List<String> names = Registry.ENGINES.stream().map(EngineKind::name).toList();
            if (!names.contains(named)) {
                throw new Refusal(ANNOTATION + " on " + Pods.name(component.resource()) + " is '" + named
                        + "'; choose from " + Names.list(names) + ", " + Engine.NONE);
            }
            return Registry.ENGINES.get(names.indexOf(named)).create(component, cluster);
        }
        Optional<Profile> profile = Profile.of(component.resource());
        if (profile.isPresent() && profile.get().roleLabel() != null) {
            return new ProfileEngine(profile.get(), component.firstContainer());
        }
        for (EngineKind kind : Registry.ENGINES) {
            if (named == null && kind.recognises(component, cluster)) {
                return kind.create(component, cluster);
            }
        }
        RoleBlind found = RoleBlind.of(component, cluster);
        RoleBlind blind = named == null ? found : found.withIndependentMembers();
        var server = blind.database() == null ? null : Registry.UNMANAGED_SERVERS.get(blind.database());
        return server == null ? blind : blind.askedThrough(server.apply(blind.container()));
    }
}
