package dev.dbops.e2e.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Shell;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From the chart of 0.2.0, with no pods. The API server refuses Recreate if a field of RollingUpdate is left over. */
class ChartUpgradeTest {
    private static final String RELEASE = "9234083";

    /** Helm 3 applies on the client's side, and Helm 4 on the server's. */
    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, true"})
    void upgradeAsksForNamespacesThenNarrowsTheRightsAndReplacesAllWorkersAtOnce(
            boolean installOnServer, boolean upgradeOnServer, @TempDir Path old) {
        String home = "e2e-chart-" + UUID.randomUUID().toString().substring(0, 8);
        Shell.run("git", "-C", Shell.ROOT.toString(), "archive", "-o", old + "/chart.tar", RELEASE + ":deploy/chart")
                .expect(0);
        Shell.run("tar", "-xf", old + "/chart.tar", "-C", old.toString()).expect(0);
        try {
            Shell.run(
                            "helm",
                            "install",
                            "dbops",
                            old.toString(),
                            "-n",
                            home,
                            "--create-namespace",
                            "--server-side=" + installOnServer,
                            "--set=image.repository=unused,temporal.address=unused:7233,replicas=0,taskQueue=" + home)
                    .expect(0);

            Shell.run("kubectl", "apply", "--server-side", "--force-conflicts", "-f", "../deploy/chart/crds")
                    .expect(0);
            assertThat(upgrade(home, upgradeOnServer, "watch=false").expect(1).err())
                    .contains("allNamespaces=true");
            upgrade(home, upgradeOnServer, "namespaces={" + home + "}").expect(0);

            assertThat(Shell.run("kubectl", "get", "deployment", "dbops", "-n", home, "-o", "jsonpath={.spec.strategy}")
                            .out())
                    .isEqualTo("{\"type\":\"Recreate\"}");
            assertThat(Shell.run(
                                    "kubectl",
                                    "get",
                                    "clusterrole",
                                    "dbops:" + home,
                                    "-o",
                                    "jsonpath={.rules[*].resources[*]}")
                            .out())
                    .isEqualTo("operations operations/status subjectaccessreviews logins storageclasses");
        } finally {
            Shell.run("helm", "uninstall", "dbops", "-n", home);
            Shell.run("kubectl", "delete", "namespace", home, "--wait=false");
        }
    }

    private static Shell.Result upgrade(String home, boolean onServer, String setting) {
        return Shell.run(
                "helm",
                "upgrade",
                "dbops",
                "../deploy/chart",
                "-n",
                home,
                "--reuse-values",
                "--server-side=" + onServer,
                "--set=" + setting);
    }
}
