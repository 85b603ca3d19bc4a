package dev.dbops.e2e.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Secret "credentials", made afresh, and the same files for the ledger. */
final class Credentials {
    static final String MARK = "hunter2";

    private Credentials() {}

    static void withTls(Lab lab, Path folder) throws IOException {
        Files.writeString(folder.resolve("sentinel-password"), "other " + MARK);
        // No common name: etcd would take it for a user, and need no password.
        Shell.run("sh", "-c", """
                cd "$0" && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /O=lab \\
                  -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout tls.key -out tls.crt
                """, folder.toString()).expect(0);
        withPassword(lab, folder);
    }

    static void withPassword(Lab lab, Path folder) throws IOException {
        Files.writeString(folder.resolve("password"), "it's $" + MARK + " *");
        lab.kubectl("create", "secret", "generic", "credentials", "--from-file=" + folder);
        lab.ledger.addFlags("--secrets", folder.toString());
    }

    /** Runs an operation under the ledger, then looks for the passwords wherever dbops could have put them. */
    static void losesAndLeaksNothing(Lab lab, String cluster, String... args) {
        String id = lab.namespace + "-" + UUID.randomUUID();
        lab.ledger.losesNothing(
                cluster, Stream.concat(Stream.of(args), Stream.of("--id", id)).toArray(String[]::new));
        String payloads = Pattern.compile("\"data\": *\"([^\"]*)\"")
                .matcher(lab.history(id))
                .results()
                .map(data -> new String(Base64.getDecoder().decode(data.group(1)), UTF_8))
                .collect(joining());
        assertThat(payloads).contains(cluster + "-0").doesNotContain(MARK);
        assertThat(LabWorker.shared().logText()).doesNotContain(MARK);
        assertThat(lab.kubectl("get", "events,pods,statefulsets", "-o", "yaml")).doesNotContain(MARK);
    }
}
