package dev.dbops.e2e.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PlantedSecretTest {
    @Test
    void aMarkerPlantedAsThePasswordIsInNoHistoryLogOutputEventOrAnnotation() {
        String marker = "marker-" + UUID.randomUUID();
        try (Lab lab = new Lab()) {
            lab.with(
                    "pg",
                    Lab.manifest("patroni").replace("lab-only-password", marker).replace("replicas: 3", "replicas: 2"));
            StringBuilder seen = new StringBuilder();
            for (String operation : List.of(
                    "reconfigure pg --set-from-secret archive_command=pg/password --accept exposes-secret",
                    "reconfigure pg --set archive_command=PGPASSWORD=" + marker,
                    "reconfigure pg --set work_mem=8MB",
                    "switchover pg",
                    "restart pg",
                    "scale pg --replicas 1",
                    "resize pg --memory 100Mi",
                    "upgrade pg --image lab.local/databases:2",
                    "expand pg --size 1Gi",
                    "stop pg",
                    "start pg")) {
                Shell.Result result =
                        lab.dbops((operation + " -o json").split(" ", -1)).expect(0);
                seen.append(result.all())
                        .append(lab.historyText(result.json().path("id").asText()));
            }
            seen.append(LabWorker.shared().logText())
                    .append(lab.kubectl("get", "events,sts,pods", "-o", "yaml"))
                    .append(lab.audit.requests());

            assertThat(lab.kubectl("get", "configmap", "pg-settings", "-o", "yaml"))
                    .as("the marker was really used")
                    .contains(marker);
            assertThat(seen.toString()).contains("archive_command");
            assertThat(seen.indexOf(marker)).isNegative();
            assertThat(seen.indexOf(Base64.getEncoder().encodeToString(marker.getBytes(UTF_8))))
                    .isNegative();
        }
    }
}
