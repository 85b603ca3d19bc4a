package dev.dbops.worker.resource;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the chart in step with the Catalog. With -Dchart.update=true it first rewrites the generated files. */
class OperationSchemaTest {
    private static final Path CHART = Path.of("../deploy/chart");

    @Test
    void theCrdHasEveryOperationAndItsFields() throws IOException {
        assertGenerated("crds/operations.dbops.dev.yaml", OperationSchema.crd());
    }

    @Test
    void theOperatorRoleHasEveryOperationsVerb() throws IOException {
        assertGenerated(
                "verbs.txt",
                Arrays.stream(OperationType.values())
                        .map(type -> type.verb() + "\n")
                        .collect(Collectors.joining()));
    }

    private static void assertGenerated(String file, String content) throws IOException {
        if (Boolean.getBoolean("chart.update")) {
            Files.writeString(CHART.resolve(file), content);
        }
        assertThat(CHART.resolve(file))
                .as("%s; run this test with -Dchart.update=true to rewrite it", file)
                .hasContent(content);
    }
}
