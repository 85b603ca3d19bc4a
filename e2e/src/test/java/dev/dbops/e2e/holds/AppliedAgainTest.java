package dev.dbops.e2e.holds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppliedAgainTest {
    /** Deleting the run is what the end of the retention does. */
    @Test
    void aScaleInThatTemporalHasForgottenDoesNotRunAgain(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("fewer.yaml"), """
                apiVersion: operations.kubeblocks.io/v1alpha1
                kind: OpsRequest
                metadata: {name: fewer}
                spec:
                  clusterName: dev
                  type: HorizontalScaling
                  horizontalScaling: [{componentName: dev, scaleIn: {replicaChanges: 1}}]
                """).toString();
        try (Lab lab = new Lab()) {
            String id = lab.namespace + "/fewer";
            lab.with("dev", Lab.manifest("small").replace("$NAME", "dev").replace("replicas: 1", "replicas: 2"));
            lab.dbops("apply", "-f", file).expect(0);
            Shell.run(
                            Map.of(),
                            "y\n",
                            List.of(
                                    "temporal",
                                    "workflow",
                                    "delete",
                                    "--address=127.0.0.1:7233",
                                    "--workflow-id=" + id))
                    .expect(0);
            Shell.eventually(() -> assertThat(lab.byId("status", id).all()).contains("there is no operation"));

            assertThat(lab.dbops("apply", "-f", file).expect(0).out()).contains("has run already", "succeeded");

            assertThat(lab.kubectl("get", "statefulset", "dev", "-o", "jsonpath={.spec.replicas}"))
                    .isEqualTo("1");
            assertThat(lab.kubectl("get", "leases", "-l", "app.kubernetes.io/managed-by=dbops"))
                    .contains(id);
        }
    }
}
