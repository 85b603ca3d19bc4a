package dev.dbops.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Text that may hold a secret reaches the file, and nothing else. */
class FreeTextSettingsTest extends SimulatedTest {
    private static final String OLD = "archive=PGPASSWORD=old-hunter2\n";

    @BeforeEach
    void create() {
        ConfigMap files = Manifests.configuration("db");
        files.setData(Map.of("db.properties", OLD));
        namespace.create(files, Manifests.database("db", "db", 1));
    }

    @Test
    void neitherTheOldValueNorTheNewIsShownOrStoredAlsoByTheUndo() {
        OperationStatus set = succeed("reconfigure db --set archive=AWS_SECRET_ACCESS_KEY=new-hunter2");
        assertThat(file()).contains("new-hunter2");
        OperationStatus undone = expect(0, SANDBOX.dbops("undo", set.id(), "-o", "json"));

        assertThat(file()).isEqualTo(OLD);
        assertThat(set.warnings())
                .anyMatch(line -> line.startsWith("archive: *** -> ***"))
                .anyMatch(line -> line.contains("configmap db -o jsonpath='{.data.db\\.properties}'"));
        assertThat(set + history(set.id()) + undone + history(undone.id()))
                .contains("archive")
                .doesNotContain("hunter2");
    }

    @Test
    void aWholeFileIsSealedToo(@TempDir Path folder) throws IOException {
        Path local = Files.writeString(folder.resolve("new"), "# comment-hunter2\narchive=new-hunter2\n");

        OperationStatus replaced = succeed("reconfigure db --from-file db.properties=" + local);

        assertThat(file()).isEqualTo(Files.readString(local));
        assertThat(replaced + history(replaced.id())).doesNotContain("hunter2");
    }

    @Test
    void aFleetAndItsOperationsHoldNoText() {
        String id = "fleet-" + namespace.name();
        Outcome fleet =
                dbops("fleet reconfigure -l app.kubernetes.io/instance=db --set archive=new-hunter2 --id " + id);

        assertThat(fleet.exit()).as("%s", fleet).isZero();
        assertThat(file()).contains("new-hunter2");
        assertThat(fleet + history(id)).doesNotContain("hunter2");
    }

    @Test
    void anIdAttachesToTheSameTextAndRefusesAnother() {
        String command = "reconfigure db --id once-" + namespace.name() + " --set archive=";
        OperationStatus first = succeed(command + "one");

        assertThat(succeed(command + "one")).isEqualTo(first);
        assertThat(refuse(command + "two")).contains("already belongs to another request");
    }

    @Test
    void numbersNeedNoKey() {
        succeed("reconfigure db --set cache_size=16MB --dry-run");

        assertThat(namespace.all(Secret.class)).isEmpty();
    }

    @Test
    void aSecretsValueGoesIntoAConfigMapOnlyIfThatIsAccepted() {
        namespace.create(new SecretBuilder()
                .withNewMetadata()
                .withName("s")
                .endMetadata()
                .addToData("f", "dG9wc2VjcmV0")
                .build());

        assertThat(refuse("reconfigure db --set-from-secret archive=s/f")).contains("exposes-secret", "ConfigMap db");
        succeed("reconfigure db --set-from-secret archive=s/f --accept exposes-secret");
        assertThat(file()).isEqualTo("archive=topsecret\n");
    }

    private static String history(String id) {
        return SANDBOX.temporal()
                .client()
                .fetchHistory(id)
                .getHistory()
                .toByteString()
                .toString(ISO_8859_1);
    }

    private String file() {
        return namespace.get(ConfigMap.class, "db").getData().get("db.properties");
    }
}
