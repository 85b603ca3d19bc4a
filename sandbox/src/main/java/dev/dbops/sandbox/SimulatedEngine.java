package dev.dbops.sandbox;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survivors;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.ProfileEngine;
import dev.dbops.kubernetes.Pods;
import dev.dbops.registry.Engines;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.Failover;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The engine (database adapter) of the simulated database. Extends the generic ProfileEngine with data checks, rebuilds and failovers, so tests can run them. */
record SimulatedEngine(ProfileEngine profile) implements Engine, DataCheck, Rebuilder, Failover {
    /** A workload is handled by SimulatedEngine if it has both this annotation and the dbops.dev/profile annotation. */
    static final String ANNOTATION = "example.com/has-data";

    static Engine recognise(ComponentSpec component, List<ComponentSpec> cluster) {
        Engine engine = Engines.recognise(component, cluster);
        return engine instanceof ProfileEngine profile
                        && Pods.annotation(component.resource(), ANNOTATION).isPresent()
                ? new SimulatedEngine(profile)
                : engine;
    }

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        return state.answering(seen).stream()
                .map(pod -> new DataPosition(Pods.name(pod), admin(state, pod, "identity"), Map.of()))
                .filter(position -> seen.member(position.member())
                        .filter(Member::replicating)
                        .isPresent())
                .toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        for (DataPosition now : positions(state, seen)) {
            if (!now.identity().equals(recorded.get(0).identity())) {
                return new Missing(now.member() + " holds another database");
            }
        }
        return seen.roleProblem().<Comparison>map(Unknown::new).orElse(new Intact());
    }

    @Override
    public String means() {
        return "db-admin copy";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        return Optional.empty();
    }

    @Override
    public void discard(Replica replica) {
        admin(replica.state(), replica.pod(), "copy");
    }

    @Override
    public boolean needsNewPod() {
        return true;
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        return Optional.empty();
    }

    @Override
    public Survivors survivors(ComponentState state, Component seen) {
        List<Survivors.Survivor> replicas = seen.namesWhere(Member::replicating).stream()
                .map(name -> new Survivors.Survivor(name, "the latest position", null, null, Map.of(), List.of()))
                .toList();
        return new Survivors(replicas, List.of(), "the simulated database is not failing over", null, null, List.of());
    }

    @Override
    public Optional<Pending> promote(ComponentState state, Pod candidate, List<String> followers) {
        if (Pods.hasLabel(
                candidate,
                requireNonNull(profile.profile().roleLabel()),
                requireNonNull(profile.profile().primaryRole()))) {
            return Optional.empty();
        }
        admin(state, candidate, "promote");
        return Pending.of(Pods.name(candidate) + " is being promoted");
    }

    @Override
    public Identity identity() {
        return profile.identity();
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        return profile.observe(state);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        return profile.survey(state, seen);
    }

    @Override
    public Promoter promoter() {
        return profile;
    }

    private String admin(ComponentState state, Pod pod, String command) {
        return state.shell().run(pod, container(), List.of("db-admin", command)).output();
    }
}
