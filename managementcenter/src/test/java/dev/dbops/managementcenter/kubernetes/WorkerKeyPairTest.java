package dev.dbops.managementcenter.kubernetes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.failure.Refusal;
import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.EncryptedManifest;
import dev.dbops.temporal.Payloads;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkerKeyPairTest {
    @Test
    void onlyTheWorkerThatGaveItsKeyCanReadAManifest() throws IOException {
        CenterManifest manifest = new CenterManifest(
                new CenterRef("ns", "mc"),
                Map.of(),
                Map.of("token", "hunter2"),
                Payloads.json().readTree("{\"jvm\": {\"args\": [\"-Dp=hunter2\"]}}"),
                true);
        WorkerKeyPair worker = new WorkerKeyPair("queue");
        WorkerKeyPair other = new WorkerKeyPair("queue");

        EncryptedManifest sent = EncryptedManifest.of(manifest, worker.publicKey());

        assertThat(sent + new String(Base64.getDecoder().decode(sent.content()), ISO_8859_1))
                .doesNotContain("hunter2");
        assertThat(sent.taskQueue()).isEqualTo(worker.taskQueue()).isNotEqualTo(other.taskQueue());
        assertThat(worker.decrypt(sent)).isEqualTo(manifest);
        assertThatThrownBy(() -> other.decrypt(sent)).isInstanceOf(Refusal.class);
    }
}
