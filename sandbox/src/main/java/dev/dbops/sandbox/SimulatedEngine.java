package dev.dbops.sandbox;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Survey;
import dev.dbops.engine.ProfileEngine;
import dev.dbops.kubernetes.Pods;
import dev.dbops.registry.Engines;
import dev.dbops.spi.Blueprint;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Replica;
import dev.dbops.spi.Site;
import dev.dbops.steps.Handover;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A profile's engine that can also say which data a member has, and copy it afresh. It stands for the real engines, which the simulation lacks. */
record SimulatedEngine(ProfileEngine profile) implements Engine, DataCheck, Rebuilder {
    /** On a workload with a profile. */
    static final String ANNOTATION = "example.com/has-data";

    static Engine recognise(Blueprint component, List<Blueprint> cluster) {
        Engine engine = Engines.recognise(component, cluster);
        return engine instanceof ProfileEngine profile
                        && Pods.annotation(component.resource(), ANNOTATION).isPresent()
                ? new SimulatedEngine(profile)
                : engine;
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(this);
    }

    @Override
    public List<DataPosition> positions(Site site, Component seen) {
        return site.answering(seen).stream()
                .map(pod -> new DataPosition(Pods.name(pod), admin(site, pod, "identity"), Map.of()))
                .filter(position -> seen.member(position.member())
                        .filter(Member::replicating)
                        .isPresent())
                .toList();
    }

    @Override
    public Comparison compare(Site site, Component seen, List<DataPosition> recorded) {
        return positions(site, seen).stream()
                .filter(now -> !now.identity().equals(recorded.get(0).identity()))
                .findFirst()
                .<Comparison>map(other -> new Missing(other.member() + " holds another database"))
                .orElseGet(
                        () -> seen.roleProblem().<Comparison>map(Unknown::new).orElse(new Intact()));
    }

    @Override
    public Optional<Rebuilder> rebuilder() {
        return Optional.of(this);
    }

    @Override
    public String means() {
        return "db-admin copy";
    }

    @Override
    public Optional<String> obstacle(Replica replica) {
        return Optional.empty();
    }

    @Override
    public void discard(Replica replica) {
        admin(replica.site(), replica.pod(), "copy");
    }

    @Override
    public boolean needsNewPod() {
        return true;
    }

    @Override
    public Optional<String> followCopy(Site site, Pod primary, String member) {
        return Optional.empty();
    }

    @Override
    public Identity identity() {
        return profile.identity();
    }

    @Override
    public DatabaseState observe(Site site) {
        return profile.observe(site);
    }

    @Override
    public Survey survey(Site site, Component seen) {
        return profile.survey(site, seen);
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        profile.handOver(site, handover, key, limit);
    }

    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public void followHandover(Site site, String key, Duration limit) {
        profile.followHandover(site, key, limit);
    }

    @Override
    public void cleanUp(Site site) {
        profile.cleanUp(site);
    }

    private String admin(Site site, Pod pod, String command) {
        return site.shell().run(pod, container(), List.of("db-admin", command)).output();
    }
}
