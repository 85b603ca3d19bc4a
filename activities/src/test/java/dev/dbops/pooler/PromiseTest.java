package dev.dbops.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.clients.PromisedHold;
import dev.dbops.pooler.Obstacle.Kind;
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
        PromisedHold promise = promise(List.of(gateway("a", "transaction")));

        assertThat(Kind.values()).allMatch(kind -> obstacle(kind, "new").breaks(promise));
    }

    @Test
    void whatThePlanWarnedOfIsExcusedButNotInAPodThatItPromised() {
        PromisedHold promise = promise(List.of(gateway("a", "transaction")), obstacle(Kind.NO_ANSWER, "b"));

        assertThat(obstacle(Kind.NO_ANSWER, "b").breaks(promise)).isFalse();
        assertThat(obstacle(Kind.NO_ANSWER, "successor-of-b").breaks(promise)).isFalse();
        assertThat(obstacle(Kind.NO_ANSWER, "a").breaks(promise)).isTrue();
        assertThat(obstacle(Kind.OPEN_TRANSACTION, "b").breaks(promise)).isTrue();
    }

    @Test
    void underSessionPoolingAConnectedClientBreaksNoPromise() {
        assertThat(obstacle(Kind.OPEN_SESSION, "a").breaks(promise(List.of(gateway("a", "session")))))
                .isFalse();
    }

    @Test
    void aPlanThatCanHoldNoPodPromisesNothing() {
        Gateways gateways = new Gateways(List.of(), List.of(obstacle(Kind.ENDS_SOON, "a")));

        assertThat(gateways.promise("db")).isEmpty();
        assertThat(gateways.declared()).hasSize(1);
        assertThat(obstacle(Kind.OPEN_TRANSACTION, "a").breaks(null)).isFalse();
    }

    @Test
    void aTerminatingPodIsWaitedOutUnlessThatWouldTakeLongOrForEver() {
        assertThat(Stream.of(30, 3600, -600)
                        .map(seconds -> pod(
                                "a",
                                Instant.now().plus(Duration.ofSeconds(seconds)).toString()))
                        .map(pod -> pod.termination().orElseThrow().kind()))
                .containsExactly(Kind.ENDS_SOON, Kind.SHUTTING_DOWN, Kind.SHUTTING_DOWN);
        assertThat(new Gateways(List.of(gateway("a", "transaction")), List.of(obstacle(Kind.ENDS_SOON, "b")))
                        .declared())
                .isEmpty();
    }

    private static PromisedHold promise(List<Gateway> holdable, Obstacle... obstacles) {
        return new Gateways(holdable, List.of(obstacles)).promise("db").orElseThrow();
    }

    private static Obstacle obstacle(Kind kind, String pod) {
        return new Obstacle(kind, pod, "");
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

    private static Gateway gateway(String pod, String mode) {
        return new Gateway(
                pod(pod, null),
                Inspection.of(new Answer("way\tconsole\ndatabase\t*\tours\t5432\t" + mode)),
                List.of(new PgBouncer.Trace(new Route("ours", "5432"), "from", "to")));
    }
}
