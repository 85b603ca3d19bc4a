package dev.dbops.worker.resource;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Pending;
import dev.dbops.platform.Document;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionAdmissionTest {
    private final List<String> asked = new ArrayList<>();
    private final EvictionAdmission delaying =
            new EvictionAdmission("secret", Duration.ofMinutes(1), (namespace, pod) -> {
                asked.add(namespace + "/" + pod);
                return Pending.of("pg-0 is the primary");
            });

    @Test
    void aDelayIsA429() {
        JsonNode response = answer(delaying, "/evict/secret", "\"dryRun\": false");

        assertThat(response.path("allowed").asBoolean(true)).isFalse();
        assertThat(response.at("/status/code").asInt()).isEqualTo(429);
        assertThat(asked).containsExactly("shop/pg-0");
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
        EvictionAdmission failing = new EvictionAdmission("secret", Duration.ofMinutes(1), (namespace, pod) -> {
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
                new EvictionAdmission("secret", Duration.ofMillis(1), (namespace, pod) -> never.join());

        assertThat(answer(slow, "/evict/secret", "\"dryRun\": false")
                        .at("/status/code")
                        .asInt())
                .isEqualTo(429);
        never.complete(Optional.empty());
    }

    private static JsonNode answer(EvictionAdmission admission, String path, String fields) {
        return admission
                .answer(
                        path,
                        Document.parse("{\"request\": {\"namespace\": \"shop\", \"name\": \"pg-0\", " + fields + "}}"))
                .path("response");
    }
}
