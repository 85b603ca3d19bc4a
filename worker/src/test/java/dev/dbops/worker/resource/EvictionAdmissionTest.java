package dev.dbops.worker.resource;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Pending;
import dev.dbops.node.EvictionRequest;
import dev.dbops.platform.Document;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionAdmissionTest {
    private final List<EvictionRequest> asked = new ArrayList<>();
    private final EvictionAdmission delaying =
            new EvictionAdmission("secret", Duration.ofMinutes(1), InstantSource.system(), eviction -> {
                asked.add(eviction);
                return Pending.of("pg-0 is the primary");
            });

    @Test
    void aDelayIsA429() {
        JsonNode response = answer(delaying, "/evict/secret", "\"dryRun\": false");

        assertThat(response.path("allowed").asBoolean(true)).isFalse();
        assertThat(response.at("/status/code").asInt()).isEqualTo(429);
        assertThat(asked).containsExactly(new EvictionRequest("shop", "pg-0", null));
    }

    @Test
    void theGuardLearnsTheGracePeriod() {
        answer(delaying, "/evict/secret", "\"object\": {\"deleteOptions\": {\"gracePeriodSeconds\": 0}}");

        assertThat(asked).containsExactly(new EvictionRequest("shop", "pg-0", 0L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            /evict/secret | '"dryRun": true'
            /evict/secret | '"object": {"deleteOptions": {"dryRun": ["All"]}}'
            /evict/secret | '"object": {"metadata": {"annotations": {"dbops.dev/own-eviction": "true"}}}'
            /evict/other  | '"dryRun": false'
            """)
    void aDryRunOurOwnAndACallToAnotherPathStartNothing(String path, String fields) {
        assertThat(answer(delaying, path, fields).path("allowed").asBoolean()).isTrue();
        assertThat(asked).isEmpty();
    }

    @Test
    void aFailureLetsTheEvictionThrough() {
        EvictionAdmission failing =
                new EvictionAdmission("secret", Duration.ofMinutes(1), InstantSource.system(), eviction -> {
                    throw new IllegalStateException("Temporal is away");
                });

        assertThat(answer(failing, "/evict/secret", "\"dryRun\": false")
                        .path("allowed")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void aSlowCheckIsA429BecauseTheApiServerWouldTakeSilenceForAYes() {
        CompletableFuture<Optional<Pending>> never = new CompletableFuture<>();
        EvictionAdmission slow =
                new EvictionAdmission("secret", Duration.ofMillis(1), InstantSource.system(), eviction -> never.join());

        assertThat(answer(slow, "/evict/secret", "\"dryRun\": false")
                        .at("/status/code")
                        .asInt())
                .isEqualTo(429);
        never.complete(Optional.empty());
    }

    @ParameterizedTest
    @CsvSource({"5, true", "60, false"})
    void aLateVerdictAnswersTheNextAttemptUnlessItHasGoneStale(int secondsLater, boolean allowed) throws Exception {
        CompletableFuture<Optional<Pending>> late = new CompletableFuture<>();
        CompletableFuture<Thread> checker = new CompletableFuture<>();
        AtomicInteger begun = new AtomicInteger();
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        EvictionAdmission slow = new EvictionAdmission("secret", Duration.ofMillis(50), now::get, eviction -> {
            checker.complete(Thread.currentThread());
            return begun.incrementAndGet() == 1 ? late.join() : Pending.of("pg-0 is the primary");
        });
        BooleanSupplier attempt = () -> answer(slow, "/evict/secret", "\"dryRun\": false")
                .path("allowed")
                .asBoolean();
        assertThat(attempt.getAsBoolean()).isFalse();
        assertThat(attempt.getAsBoolean()).isFalse();

        late.complete(Optional.empty());
        // Its thread waits for more work once it has stored the verdict.
        while (checker.join().getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        now.set(Instant.EPOCH.plusSeconds(secondsLater));

        assertThat(attempt.getAsBoolean()).isEqualTo(allowed);
    }

    private static JsonNode answer(EvictionAdmission admission, String path, String fields) {
        return admission
                .answer(
                        path,
                        Document.parse("{\"request\": {\"namespace\": \"shop\", \"name\": \"pg-0\", " + fields + "}}"))
                .path("response");
    }
}
