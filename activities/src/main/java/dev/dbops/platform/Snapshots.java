package dev.dbops.platform;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.engine.Engine;
import dev.dbops.engine.Reading;
import dev.dbops.engine.Report;
import dev.dbops.engine.Site;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins what Kubernetes says of the pods with what the database says of itself. */
final class Snapshots {
    private Snapshots() {}

    static Component of(Site site, Engine engine, Reading reading) {
        ComponentState state = site.state();
        List<Member> members = Stream.concat(
                        state.expected().stream(), state.pods().stream().map(Pods::name))
                .distinct()
                .map(name -> state.pod(name)
                        .map(pod -> member(
                                pod,
                                report(pod, engine, reading),
                                state.outdated().contains(name)))
                        .orElseGet(() -> Member.absent(name)))
                .toList();
        Database database = new Database(
                engine.name(),
                engine.topology(),
                engine.container(),
                reading.doubts(),
                reading.volatileData(),
                engine.upgradeCaveat().orElse(null),
                engine.handoverObstacle().orElse(null),
                reading.restartObstacle());
        return new Component(site.component(), state.workload(), database, members);
    }

    private static Report report(Pod pod, Engine engine, Reading reading) {
        if (!Pods.running(pod, engine.container())) {
            return Report.down(Pods.whyNotReady(pod));
        }
        return reading.members().getOrDefault(Pods.name(pod), Report.silent("was not asked"));
    }

    private static Member member(Pod pod, Report report, boolean outdated) {
        boolean ready = Pods.ready(pod);
        Optional<String> hopeless = Pods.cannotStart(pod);
        Health health = ready ? report.health() : withoutReadiness(report.health());
        String detail = health == report.health() ? report.detail() : Pods.whyNotReady(pod);
        return new Member(
                Pods.name(pod),
                pod.getMetadata().getUid(),
                ready,
                report.role(),
                health,
                report.lagBytes(),
                hopeless.orElse(detail),
                hopeless.isPresent() || report.cannotStart(),
                report.ineligible(),
                outdated);
    }

    private static Health withoutReadiness(Health reported) {
        return reported == Health.UNKNOWN || reported == Health.DOWN ? Health.DOWN : Health.AILING;
    }
}
