package dev.dbops.pooler;

import static java.util.stream.Collectors.joining;

import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The member that leads, as the far end of poolers' routes. */
record Primary(Site site, Pod pod, String container) {
    static Optional<Primary> in(LiveComponent.Look look) {
        return look.component()
                .primary()
                .flatMap(member -> look.site().state().pod(member.name()))
                .map(pod -> new Primary(
                        look.site(), pod, look.component().database().container()));
    }

    String name() {
        return Pods.name(pod);
    }

    /** Those of the trial connections that its kernel has seen. */
    List<PgBouncer.Trace> reachedBy(List<PgBouncer.Trace> traces) {
        if (traces.isEmpty()) {
            return traces;
        }
        String seen = Scripts.run(
                        site,
                        pod,
                        container,
                        "trace",
                        "grep -hosF "
                                + traces.stream()
                                        .map(trace -> "-e " + Scripts.quote(trace.from()))
                                        .collect(joining(" "))
                                + " /proc/net/tcp /proc/net/tcp6",
                        Duration.ofSeconds(15))
                .output();
        return traces.stream().filter(trace -> seen.contains(trace.from())).toList();
    }
}
