package dev.dbops.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.clients.PlannedPause;
import dev.dbops.pooler.PauseProblem.Kind;
import dev.dbops.pooler.PgBouncer.Route;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a plan promises, and what then breaks its word. */
class PromiseTest {
    @Test
    void anyObstacleBreaksAPromiseThatWasMadeWithoutReserve() {
        PlannedPause promise = promise(List.of(pooler("a", "transaction")));

        assertThat(Kind.values()).allMatch(kind -> problem(kind, "new").breaks(promise));
    }

    @Test
    void whatThePlanWarnedOfIsExcusedButNotInAPodThatItPromised() {
        PlannedPause promise = promise(List.of(pooler("a", "transaction")), problem(Kind.NO_ANSWER, "b"));

        assertThat(problem(Kind.NO_ANSWER, "b").breaks(promise)).isFalse();
        assertThat(problem(Kind.NO_ANSWER, "successor-of-b").breaks(promise)).isFalse();
        assertThat(problem(Kind.NO_ANSWER, "a").breaks(promise)).isTrue();
        assertThat(problem(Kind.OPEN_TRANSACTION, "b").breaks(promise)).isTrue();
    }

    @Test
    void underSessionPoolingAConnectedClientBreaksNoPromise() {
        assertThat(problem(Kind.OPEN_SESSION, "a").breaks(promise(List.of(pooler("a", "session")))))
                .isFalse();
    }

    @Test
    void aPlanThatCanHoldNoPodPromisesNothing() {
        PoolerSurvey gateways = new PoolerSurvey(List.of(), List.of(problem(Kind.ENDS_SOON, "a")));

        assertThat(gateways.promise("db")).isEmpty();
        assertThat(gateways.declared()).hasSize(1);
        assertThat(problem(Kind.OPEN_TRANSACTION, "a").breaks(null)).isFalse();
    }

    @Test
    void aTerminatingPodIsWaitedOutUnlessThatWouldTakeLongOrForEver() {
        assertThat(Stream.of(30, 3600, -600)
                        .map(seconds -> pod(
                                "a",
                                Instant.now().plus(Duration.ofSeconds(seconds)).toString()))
                        .map(pod -> pod.termination().orElseThrow().kind()))
                .containsExactly(Kind.ENDS_SOON, Kind.SHUTTING_DOWN, Kind.SHUTTING_DOWN);
        assertThat(new PoolerSurvey(List.of(pooler("a", "transaction")), List.of(problem(Kind.ENDS_SOON, "b")))
                        .declared())
                .isEmpty();
    }

    private static PlannedPause promise(List<PoolerPod> pausable, PauseProblem... problems) {
        return new PoolerSurvey(pausable, List.of(problems)).promise("db").orElseThrow();
    }

    private static PauseProblem problem(Kind kind, String pod) {
        return new PauseProblem(kind, pod, "");
    }

    private static PgBouncer pod(String name, String killedAt) {
        return new PgBouncer(
                null,
                new PodBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .withDeletionTimestamp(killedAt)
                        .endMetadata()
                        .build(),
                "pooler");
    }

    private static PoolerPod pooler(String pod, String mode) {
        return new PoolerPod(
                pod(pod, null),
                Inspection.of(new PgBouncer.Output("way\tconsole\ndatabase\t*\tours\t5432\t" + mode)),
                List.of(new PgBouncer.Trace(new Route("ours", "5432"), "from", "to")));
    }
}
