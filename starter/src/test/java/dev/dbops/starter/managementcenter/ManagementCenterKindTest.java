package dev.dbops.starter.managementcenter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.operation.Options;
import dev.dbops.starter.manifest.Manifests;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ManagementCenterKindTest {
    private static final String HEAD =
            "apiVersion: hazelcast.com/v1alpha1\nkind: ManagementCenter\nmetadata: {name: mc}\n";

    @Test
    void exampleIsGood() throws Exception {
        Manifests example = read(Files.readString(Path.of("../examples/management-center.yaml")));
        assertThat(example.problems()).isEmpty();
        assertThat(example.entries()).hasSize(1);
    }

    @Test
    void defaultsSayWhereThePasswordIs() {
        assertThat(read(HEAD).entries().get(0).manifest().notes())
                .singleElement()
                .asString()
                .contains("log in as dbops", "kubectl get secret mc -n team", "admin-password");
    }

    @Test
    void goingWithoutAnAdministratorTakesTheExactAnnotation() {
        String annotated = HEAD.replace("{name: mc}", "{name: mc, annotations: {dbops.dev/administrator: %s}}");
        assertThat(read(annotated.formatted("none")).entries().get(0).manifest().notes())
                .singleElement()
                .asString()
                .contains("first visitor");
        assertThat(read(annotated.formatted("nobody")).problems())
                .singleElement()
                .asString()
                .contains("must be none");
    }

    @Test
    void eachProblemHasItsOwnLine() {
        String spec = """
                spec:
                  imagePullPolicy: sometimes
                  hazelcastClusters:
                  - address: a
                  - address: b c
                    name: other
                """;
        assertThat(read(HEAD + spec).problems())
                .singleElement()
                .asString()
                .contains(
                        ":5: document 1: spec.imagePullPolicy: must be",
                        ":8: document 1: spec.hazelcastClusters[1].address: must be");
    }

    @Test
    void unquotedVersionIsNotRounded() {
        assertThat(read(HEAD + "spec: {version: 5.10}").problems())
                .singleElement()
                .asString()
                .contains("spec.version: must be a string");
    }

    @Test
    void exportedResourceLosesWhatSpokeOfTheOldOne() {
        String exported = HEAD.replace(
                        "{name: mc}",
                        "{name: mc, uid: u, annotations: {hazelcast.com/last-successful-spec: '{}', team: a}}")
                + "spec: {jvm: null}\nstatus: {phase: Running}";
        CenterManifest manifest =
                ((CenterTask) read(exported).entries().get(0).manifest().tasks().get(0)).manifest();
        assertThat(manifest.annotations()).containsOnlyKeys("team");
        assertThat(manifest.spec()).isEmpty();
    }

    private static Manifests read(String text) {
        return Manifests.read(
                List.of("-"),
                new ByteArrayInputStream(text.getBytes(UTF_8)),
                new Manifests.Defaults(
                        List.of(new ManagementCenterKind()), Optional.empty(), () -> "team", Options.DEFAULT));
    }
}
