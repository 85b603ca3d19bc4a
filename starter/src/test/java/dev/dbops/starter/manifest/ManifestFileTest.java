package dev.dbops.starter.manifest;

import static dev.dbops.starter.manifest.Reading.problem;
import static dev.dbops.starter.manifest.Reading.read;
import static dev.dbops.starter.manifest.Reading.tasks;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestFileTest {
    private static final String CLEAN = """
            apiVersion: operations.kubeblocks.io/v1alpha1
            kind: OpsRequest
            metadata:
              name: bigger
            spec:
              clusterName: shop
              type: VerticalScaling
              timeoutSeconds: 60
              verticalScaling:
                - componentName: db
                  requests: {cpu: "0.5", memory: 1Gi}
            """;
    private static final String JSON = """
            {"apiVersion": "operations.kubeblocks.io\\/v1alpha1", "kind": "OpsRequest", "metadata": {"name": "bigger"},
            \t"spec": {"clusterName": "shop", "type": "VerticalScaling", "timeoutSeconds": 60,
            \t\t"verticalScaling": [{"componentName": "db", "requests": {"cpu": 0.5, "memory": "1Gi"}}]}}
            """;

    @Test
    void filesAsPeopleSaveThemMeanTheSameAsACleanOne() {
        String exported = CLEAN.replace(
                        "  name: bigger",
                        "  name: bigger\n  uid: 1\n  creationTimestamp: null\n  managedFields: [{manager: x}]")
                + "  force: false\n  preConditionDeadlineSeconds: 0\nstatus: {}\n";
        List<String> spellings = List.of(
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                "# why\n---\n---\n" + CLEAN + "...\n---\n# nothing\n",
                CLEAN.replace("\"0.5\"", "0.5").replace("60", "'60'"),
                CLEAN.replace("  clusterName: shop", "  <<: {clusterName: shop, type: Stop}"),
                exported,
                "kind: List\nitems:\n-\n" + exported.indent(2),
                JSON,
                "[" + JSON + "]");
        assertThat(spellings).allSatisfy(text -> assertThat(tasks(read(text))).isEqualTo(tasks(read(CLEAN))));
        assertThat(tasks(read("-", ("\uFEFF" + CLEAN).getBytes(UTF_16LE)))).isEqualTo(tasks(read(CLEAN)));
        assertThat(tasks(read(JSON + JSON))).hasSize(2);
    }

    @Test
    void aFolderIsReadInTheOrderOfItsNamesAndEveryFaultIsNamed(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("2.yml"), CLEAN.replace("bigger", "second"));
        Files.writeString(folder.resolve("1.json"), JSON);
        Files.writeString(folder.resolve("README.md"), "not: [a manifest");
        assertThat(tasks(read(folder.toString(), new byte[0])))
                .extracting(Task::id)
                .containsExactly("team/bigger", "team/second");

        Files.write(folder.resolve("0.yaml"), new byte[] {'a', (byte) 0xE9});
        Files.writeString(folder.resolve("3.yaml"), CLEAN + "---\n" + CLEAN.replace("memory", "memroy"));
        assertThat(read(folder.toString(), new byte[0]).problems())
                .containsExactly(
                        folder + "/0.yaml: not UTF-8 text; save it as UTF-8",
                        folder
                                + "/3.yaml:23: document 2: spec.verticalScaling[0].requests.memroy: unknown resource; choose from cpu, memory and hugepages-SIZE");
    }

    @Test
    void aMissingSeparatorIsNotTakenForOneDocument() {
        assertThat(problem(CLEAN + CLEAN)).contains(":12:", "apiVersion appears twice");
    }

    @Test
    void anEmptyInputIsNoSuccess() {
        assertThat(problem("# nothing\n")).isEqualTo("there is no manifest in standard input");
    }

    @Test
    void anAliasBombIsRefusedWithoutBeingExpanded() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 60; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThat(problem(bomb.toString())).contains("aliases expand beyond the limit");
        assertThat(problem("a: &a [*a]")).contains("alias *a is used inside its own anchor");
        assertThat(problem("a: b\nc: *d")).contains(":2:", "quote text that starts with *");
    }

    @Test
    void aTagThatWouldSwallowPartOfAValueIsRefused() {
        assertThat(problem("a: b\nc: ! d")).contains(":2:", "the tag ! is not supported");
        assertThat(problem("a: !secret b")).contains(":1:", "the tag !secret is not supported");
    }

    @Test
    void eachLimitIsRefusedByName() {
        assertThat(problem("#".repeat(ManifestFile.MAX_BYTES + 1))).contains("4 MiB");
        assertThat(problem("a: " + "x".repeat(600_000))).contains("512 KiB");
        assertThat(problem("[".repeat(100_000))).contains("64 levels");
        assertThat(problem(
                        "a: &a " + "[".repeat(40) + "]".repeat(40) + "\nb: " + "[".repeat(40) + "*a" + "]".repeat(40)))
                .contains("64 levels");
        assertThat(problem("a: b\nc: " + "[".repeat(100_000)))
                .endsWith(":2: document 1: it is nested beyond the limit of 64 levels");
        assertThat(problem((CLEAN + "---\n").repeat(1001))).contains("1,000 documents");
        assertThat(tasks(read((CLEAN + "---\n").repeat(1000)))).hasSize(1000);
    }

    @Property(seed = "5", tries = 1500)
    void aDamagedFileIsReadOrRefusedWithItsPlace(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(random.nextBoolean() ? CLEAN : JSON);
        String damage = "{}[]:,-*&!|>'\"#%\\\t\n 0~?\0";
        for (int i = random.nextInt(3); i >= 0; i--) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(4), "" + damage.charAt(random.nextInt(damage.length())));
        }
        Manifests manifests = read(text.toString());
        assertThat(manifests.entries().size() + manifests.problems().size()).isPositive();
        assertThat(manifests.problems()).allMatch(problem -> problem.contains("standard input"));
    }
}
