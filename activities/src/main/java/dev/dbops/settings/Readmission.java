package dev.dbops.settings;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Names;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The part of a rollback that needs no login: members that the change has closed to clients are made to read the restored settings. */
final class Readmission {
    private final LiveComponent live;
    private final Baseline before;
    private final Delivery delivery;
    private final Patience patience = new Patience(Duration.ofSeconds(20), 5);

    Readmission(LiveComponent live, Baseline before, Delivery delivery) {
        this.live = live;
        this.before = before;
        this.delivery = delivery;
    }

    /** One look. It ends with the members that only a restart can open again. */
    Finding<List<String>> look(ComponentConfig config, Inspector inspector) {
        Component component = live.look().component();
        List<PodExec> up = config.running().stream()
                .filter(member -> component
                        .member(member.name())
                        .filter(seen -> seen.health() != Health.DOWN)
                        .isPresent())
                .toList();
        List<PodExec> closed = Parallel.map(
                        up,
                        member -> Baseline.tryLogin(config, member)
                                .filter(lockout -> lockout.kind() == AccessFailure.Kind.LOGIN
                                        && !before.excuses(member.name(), lockout))
                                .map(lockout -> member))
                .stream()
                .flatMap(Optional::stream)
                .toList();
        List<String> names = closed.stream().map(PodExec::name).toList();
        if (closed.isEmpty()) {
            return Finding.found(names);
        }
        Optional<String> undelivered = delivery.outstanding(config, inspector, closed);
        if (undelivered.isPresent()) {
            return Finding.notYet(undelivered.get());
        }
        closed.forEach(member -> config.driver().reloadWithoutLogin(member, inspector.edits()));
        if (!patience.exhausted()) {
            return Finding.notYet(Names.list(names) + " lets nobody log in");
        }
        closed.forEach(member -> allowRestart(component, member));
        return Finding.found(names);
    }

    /** A silent member is otherwise left alone, as it may only be busy. One that may be the primary of others still is. */
    private static void allowRestart(Component component, PodExec member) {
        boolean silent = component
                .member(member.name())
                .filter(seen -> seen.health() == Health.UNKNOWN)
                .isPresent();
        if (silent
                && (component.members().size() == 1
                        || component
                                .primary()
                                .filter(primary -> !primary.name().equals(member.name()))
                                .isPresent())) {
            Patch.merge(member.state().api().pods().resource(member.pod()), (pod, patch) -> {
                if (pod.getMetadata().getUid().equals(member.pod().getMetadata().getUid())) {
                    patch.annotate(Pods.HUNG, "true");
                }
            });
        }
    }
}
