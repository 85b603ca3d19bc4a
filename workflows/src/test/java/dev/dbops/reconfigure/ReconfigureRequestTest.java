package dev.dbops.reconfigure;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.Target;
import dev.dbops.temporal.Payloads;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconfigureRequestTest {
    private static final Target PG = Target.of("default", "pg");

    @ParameterizedTest
    @CsvSource({
        "requirepass, hunter2",
        "masterauth, hunter2",
        "client.password, hunter2",
        "ETCD_ROOT_PASSWORD, hunter2",
        "tls-key-file-pass, hunter2",
        "api_key, hunter2",
        "primary_conninfo, host=a password=hunter2",
        "url, postgres://me:hunter2@db/x",
        "user app, on >hunter2"
    })
    void aLiteralPasswordIsRefusedWithoutBeingRepeated(String key, String value) {
        assertThatThrownBy(() -> FileChange.setting(Map.of(key, value)))
                .hasMessageContaining("--set-from-secret")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "password_encryption, md5",
        "ssl_key_file, /tls/key",
        "validate_password.length, 12",
        "ETCD_AUTH_TOKEN, simple",
        "ALLOW_EMPTY_PASSWORD, yes",
        "url, http://db:80/a@b"
    })
    void aSettingThatIsOnlyAboutPasswordsIsAllowed(String key, String value) {
        assertThat(FileChange.setting(Map.of(key, value)).set()).containsEntry(key, value);
    }

    @Test
    void emptyContradictoryAndOversizedRequestsAreRefused() {
        Map<String, String> many = IntStream.rangeClosed(0, 1000).boxed().collect(toMap(i -> "k" + i, i -> "1"));
        assertThatThrownBy(() -> ReconfigureRequest.of(PG)).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> ReconfigureRequest.of(PG, FileChange.setting(many)))
                .hasMessageContaining("1,000");
        assertThatThrownBy(() -> ReconfigureRequest.of(PG, FileChange.replacing("a", "é".repeat(140_000))))
                .hasMessageContaining("256 KiB");
        assertThatThrownBy(() -> new FileChange(null, null, null, Map.of("a", "1"), List.of("a"), null, null))
                .hasMessageContaining("more than once");
    }

    @Test
    void theShortestRequestThatAPersonWouldTypeIsRead() throws Exception {
        String json = "{\"target\": {\"cluster\": \"pg\"}, \"files\": [{\"set\": {\"work_mem\": \"16MB\"}}]}";
        assertThat(Payloads.json().readValue(json, ReconfigureRequest.class))
                .isEqualTo(ReconfigureRequest.of(PG, FileChange.setting(Map.of("work_mem", "16MB"))));
    }
}
