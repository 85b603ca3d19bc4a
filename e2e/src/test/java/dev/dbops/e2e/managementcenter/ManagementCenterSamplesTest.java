package dev.dbops.e2e.managementcenter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Hazelcast's own samples, on Hazelcast's own CRD. They all have one name, so each is renamed for its file. */
class ManagementCenterSamplesTest {
    private static final Path UPSTREAM =
            Shell.ROOT.resolve(System.getenv().getOrDefault("DBOPS_UPSTREAM", "../shared/upstream"));

    @RegisterExtension
    static final CenterLab lab = new CenterLab();

    @Test
    void everySampleConverges(@TempDir Path unpacked) throws IOException {
        assumeTrue(Files.isDirectory(UPSTREAM), "skipped: no upstream data at " + UPSTREAM);
        for (String archive : List.of("crds", "manifests")) {
            Shell.run(
                            "tar",
                            "-C",
                            unpacked.toString(),
                            "-xf",
                            UPSTREAM.resolve(archive + ".tar.xz").toString(),
                            archive + "/hazelcast")
                    .expect(0);
        }
        CenterLab.install(unpacked.resolve("crds/hazelcast"));
        lab.secret("hazelcast-license-key", Map.of("license-key", "not a real one"));
        lab.secret("ldap-cred", Map.of("username", "cn=admin", "password", "secret"));
        lab.secret("example", CenterLab.certificate());
        List<Path> samples;
        try (Stream<Path> files = Files.list(unpacked.resolve("manifests/hazelcast"))) {
            samples = files.toList();
        }
        assertThat(samples).hasSize(7);
        for (Path sample : samples) {
            Files.writeString(
                    sample, Files.readString(sample).replace("name: managementcenter", "name: " + name(sample)));
        }

        lab.dbops("", "apply", "-f", samples.get(0).getParent().toString(), "-n", lab.namespace, "--detach")
                .expect(0);

        samples.forEach(sample -> lab.center(name(sample)).awaitPhase("Running"));
        assertThat(lab.center("mc-ldap").get("ManagementCenter", "/status/configured"))
                .isEqualTo("true");
        assertThat(lab.center("mc-ingress").get("ManagementCenter", "/status/externalAddresses"))
                .isEqualTo("example.hostname:80");
        Center route = lab.center("mc-route");
        route.patch("Route", "spec: {host: picked.example}");
        route.await("ManagementCenter", "/status/externalAddresses", "picked.example:80");
        lab.assertPassesWriteNothing(
                samples.stream().map(sample -> lab.center(name(sample))).toList(), () -> {});
        lab.dbops("", "apply", "-f", samples.get(0).getParent().toString(), "-n", lab.namespace)
                .expect(0);
    }

    @AfterEach
    void restoreOurCrd() {
        CenterLab.install(CenterLab.OUR_CRD);
    }

    private static String name(Path sample) {
        return sample.getFileName()
                .toString()
                .replace("managementcenter", "mc")
                .replace(".yaml", "")
                .replace('_', '-');
    }
}
