package dev.dbops.starter.manifest;

import static dev.dbops.starter.manifest.Reading.NEW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import org.junit.jupiter.api.Test;

class RequestDigestTest {
    /** Digests are stored in clusters: if this changes, every file that has been applied is refused as another request. */
    @Test
    void theStoredFormDoesNotChange() {
        String canonical = "Stop{\"target\":{\"cluster\":\"shop\",\"namespace\":\"team\"}}";

        assertThat(digest("type: Stop, timeoutSeconds: 90"))
                .isEqualTo(Hashing.sha256().hashString(canonical, UTF_8).toString());
    }

    @Test
    void anotherTypeOrCountIsAnotherRequest() {
        String scale =
                "type: HorizontalScaling, horizontalScaling: [{componentName: db, scaleIn: {replicaChanges: %d}}]";

        assertThat(digest("type: Stop")).isNotEqualTo(digest("type: Start"));
        assertThat(digest(scale.formatted(1))).isNotEqualTo(digest(scale.formatted(2)));
    }

    private static String digest(String spec) {
        return RequestDigest.of(Reading.requests(NEW, spec).get(0));
    }
}
