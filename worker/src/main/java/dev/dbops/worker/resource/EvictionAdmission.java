package dev.dbops.worker.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Pending;
import dev.dbops.failure.Failures;
import dev.dbops.kubernetes.Pods;
import dev.dbops.node.EvictionGuard;
import dev.dbops.node.EvictionRequest;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The admission webhook for evictions. The API server does not authenticate itself, and a call may start a switchover, so only a call to the
 * secret path counts.
 */
public final class EvictionAdmission {
    public static final String PATH = "/evict/";
    private static final Logger LOG = LoggerFactory.getLogger(EvictionAdmission.class);

    private final String token;
    private final Duration timeToAnswer;
    private final InstantSource clock;
    private final Function<EvictionRequest, Optional<Pending>> guard;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("eviction-%d")
            .setDaemon(true)
            .build());

    /** The checks that outlasted a call. The evictor's next attempt takes one over, or a worker that is always slow would never let a pod go. */
    private final Cache<EvictionRequest, CompletableFuture<Verdict>> unanswered =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(5)).build();

    /** Since when each pod's eviction has been too slow to check. */
    private final Cache<EvictionRequest, Instant> slowSince =
            CacheBuilder.newBuilder().expireAfterAccess(Duration.ofMinutes(5)).build();

    /**
     * @param timeToAnswer less than the webhook's timeout, after which the API server would let a busy worker's evictions through unchecked
     * @param guard says what an eviction has to wait for
     */
    public EvictionAdmission(
            String token,
            Duration timeToAnswer,
            InstantSource clock,
            Function<EvictionRequest, Optional<Pending>> guard) {
        this.clock = clock;
        this.token = token;
        this.timeToAnswer = timeToAnswer;
        this.guard = guard;
    }

    /** Answers an AdmissionReview. It denies only with 429, because evictors retry that, and give up on anything else. */
    public ObjectNode answer(String path, JsonNode review) {
        JsonNode request = review.path("request");
        ObjectNode answer = AdmissionRequest.emptyAnswer(review);
        ObjectNode response = answer.withObject("/response").put("allowed", true);
        boolean authentic =
                !token.isEmpty() && MessageDigest.isEqual(path.getBytes(UTF_8), (PATH + token).getBytes(UTF_8));
        // kubectl drain --dry-run=server says so only inside the Eviction.
        boolean dryRun = request.path("dryRun").asBoolean()
                || !request.at("/object/deleteOptions/dryRun").isEmpty();
        if (authentic && !dryRun && !request.at("/object/metadata/annotations").has(Pods.OWN_EVICTION)) {
            JsonNode grace = request.at("/object/deleteOptions/gracePeriodSeconds");
            pending(new EvictionRequest(
                            request.path("namespace").asText(),
                            request.path("name").asText(),
                            grace.isNumber() ? grace.asLong() : null))
                    .ifPresent(pending -> AdmissionRequest.deny(
                            response,
                            429,
                            "TooManyRequests",
                            "dbops is delaying this eviction: " + Failures.cause(pending.reason())));
        }
        return answer;
    }

    private record Verdict(Optional<Pending> pending, Instant at) {}

    private Optional<Pending> pending(EvictionRequest eviction) {
        CompletableFuture<Verdict> check = Optional.ofNullable(
                        unanswered.asMap().remove(eviction))
                .filter(this::stillHolds)
                .orElseGet(() -> CompletableFuture.supplyAsync(
                        () -> new Verdict(guard.apply(eviction), clock.instant()), threads));
        try {
            return check.get(timeToAnswer.toMillis(), TimeUnit.MILLISECONDS).pending();
        } catch (TimeoutException slow) {
            unanswered.put(eviction, check);
            Instant since = slowSince.asMap().computeIfAbsent(eviction, absent -> clock.instant());
            return Pending.of("it is still checking " + eviction.pod())
                    .filter(any -> since.plus(EvictionGuard.LONGEST_DELAY).isAfter(clock.instant()));
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } catch (ExecutionException failure) {
            LOG.warn(
                    "Letting the eviction of {}/{} through unchecked: {}",
                    eviction.namespace(),
                    eviction.pod(),
                    Faults.describe(Objects.requireNonNullElse(failure.getCause(), failure)));
            return Optional.empty();
        }
    }

    /** Whether the check is still running, or has only just reached a verdict. */
    private boolean stillHolds(CompletableFuture<Verdict> check) {
        return !check.isDone()
                || (!check.isCompletedExceptionally()
                        && check.join().at().plus(EvictionGuard.VERDICT_HOLDS).isAfter(clock.instant()));
    }
}
