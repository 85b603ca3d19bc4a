package dev.dbops.engine.postgres.patroni;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.postgres.patroni.PatroniApi.Reply;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallScriptTest {
    private static final String LOGIN = "authentication: {username: api, password: s3cret}";
    private static Path python;

    /** A port that is ours and refuses connections. */
    @AutoClose
    private final Socket closed = new Socket();

    @AutoClose
    private final FakePatroni patroni = FakePatroni.plain();

    private FakeContainer container;

    CallScriptTest() throws IOException {}

    @BeforeAll
    static void findPython() throws IOException {
        for (Path each : FakeContainer.onThisMachine("python3").toList()) {
            Process asked =
                    new ProcessBuilder(each.toString(), "-c", "import sys, yaml; print(sys.executable)").start();
            String found = new String(asked.getInputStream().readAllBytes(), UTF_8).strip();
            if (!found.isEmpty()) {
                python = Path.of(found);
                break;
            }
        }
    }

    @BeforeEach
    void create(@TempDir Path root) throws IOException {
        assumeTrue(python != null, "needs python3 with yaml");
        container = new FakeContainer(root);
        container.install("python3", "exec '" + python + "' \"$@\"");
        container.env.put("HOME", System.getProperty("user.home"));
        closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        container.replace(":8008", ":" + closed.getLocalPort());
    }

    @Test
    void withNoSettingsItUsesTheUsualPortAndNoLogin() {
        container.replace(":8008", ":" + patroni.port());

        assertThat(get("/patroni")).isEqualTo(new Reply(200, "GET /patroni anonymous"));
    }

    @Test
    void aBodyIsSentAndARefusalComesBackWhole() {
        running(LOGIN);

        assertThat(api().call(
                                container.state(),
                                FakeContainer.POD,
                                "POST",
                                "/refused",
                                Payloads.json().valueToTree(Map.of("leader", "é\n"))))
                .isEqualTo(new Reply(412, "POST /refused api:s3cret {\"leader\":\"é\\n\"}"));
    }

    @Test
    void aRequestThatGotNoAnswerHasStatusZero() {
        running(LOGIN);

        assertThat(get("/dropped").status()).isZero();
    }

    @Test
    void aRequestThatWasNotSentThrows() {
        assertThatThrownBy(() -> get("/")).hasMessageEndingWith("cannot be reached (ConnectionRefusedError)");
    }

    @Test
    void aBrokenFileIsNotQuoted() {
        running("authentication: {password: s3cret: [");

        assertThatThrownBy(() -> get("/")).hasMessageEndingWith("(ParserError)");
        assertThat(container.read("out") + container.read("err")).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "*", "127.0.0.1"})
    void patronisOwnVariablesOverrideItsFile(String host) {
        String file = container
                .write("patroni.yml", "restapi: {listen: ':" + closed.getLocalPort() + "', " + LOGIN + "}")
                .toString();
        container.env.put("PATRONI_RESTAPI_PASSWORD", "the container's");
        container.process(
                20,
                List.of("python3", "/usr/bin/patroni", file),
                "PATRONI_RESTAPI_LISTEN=" + host + ":" + patroni.port(),
                "PATRONI_RESTAPI_PASSWORD=a=b");

        logsInAs("api:a=b");
    }

    @Test
    void theWholeConfigurationMayBeInAVariable() {
        container.process(20, List.of("python3", "patroni.py"), "PATRONI_CONFIGURATION=" + yaml("auth: 'old:style'"));

        logsInAs("old:style");
    }

    @Test
    void aFolderIsReadInOrderAndTheClientsLoginIsPreferred() {
        container.write("proc/20/cwd/etc/patroni/1.yaml", yaml(LOGIN) + "\nctl: {authentication: {username: first}}");
        container.write("proc/20/cwd/etc/patroni/2.yml", "ctl: {authentication: {username: ctl, password: 123}}");
        container.write("proc/20/cwd/etc/patroni/3.yml", "# nothing");
        container.process(20, List.of("python3", "/usr/bin/patroni", "etc/patroni"));

        logsInAs("ctl:123");
    }

    @ParameterizedTest
    @ValueSource(strings = {"runsv patroni", "dumb-init patroni", "python3 -c text GET /patroni"})
    void aProcessThatOnlyNamesPatroniIsPassedOver(String command) {
        container.process(1, List.of(command.split(" ")));
        running(LOGIN);

        logsInAs("api:s3cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"patroni", "python3.11 -m patroni", "/usr/libexec/platform-python -s /usr/bin/patroni"})
    void patroniIsFoundHoweverItWasStarted(String command) {
        container.write("proc/20/cwd/patroni.yml", yaml(LOGIN));
        container.process(20, List.of((command + " patroni.yml").split(" ")));

        logsInAs("api:s3cret");
    }

    @Test
    void eachLocalParameterIsNamedWithTheFileThatWinsAndWithoutItsValue() {
        container.write(
                "proc/20/cwd/etc/1.yaml", "postgresql: {parameters: {Work_Mem: 1MB, ssl_passphrase_command: s3cret}}");
        container.write("proc/20/cwd/etc/2.yaml", "postgresql: {parameters: {work_mem: 2MB}}");
        container.process(
                20, List.of("patroni", "etc/"), "PATRONI_CONFIGURATION=postgresql: {parameters: {ignored: 1}}");

        assertThat(api().localParameters(container.state(), FakeContainer.POD))
                .isEqualTo(Map.of("work_mem", "etc/2.yaml", "ssl_passphrase_command", "etc/1.yaml"));
        assertThat(container.read("out")).doesNotContain("s3cret");
    }

    @Test
    void withNoFileTheLocalParametersAreThoseOfTheVariable() {
        container.process(20, List.of("patroni"), "PATRONI_CONFIGURATION=postgresql: {parameters: {work_mem: 1MB}}");

        assertThat(api().localParameters(container.state(), FakeContainer.POD))
                .isEqualTo(Map.of("work_mem", "PATRONI_CONFIGURATION"));
    }

    @Test
    void bytesThatAreNotUtf8DoNoHarm() {
        container.process(1, List.of("postgres: café"));
        running(LOGIN, "NOTE=café");

        logsInAs("api:s3cret");
    }

    @Test
    void withoutYamlItUsesPatronisOwnPython() {
        hideYaml();
        Path own = container.install("venv/python", "unset PYTHONPATH; exec python3 \"$@\"");
        container.process(20, List.of(own.toString(), "patroni"), "PATRONI_CONFIGURATION=" + yaml(LOGIN));

        logsInAs("api:s3cret");
    }

    @Test
    void withNoYamlAnywhereItSaysSo() {
        hideYaml();
        assertThatThrownBy(() -> get("/")).hasMessageContaining("no Python with yaml");
        running(LOGIN);
        assertThatThrownBy(() -> get("/")).hasMessageContaining("no Python with yaml");
    }

    @Test
    void tlsUsesTheClientsCertificateElseTheServers() throws Exception {
        assumeTrue(FakeContainer.onThisMachine("openssl").findAny().isPresent(), "needs openssl");
        openssl(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=pg -passout pass:word -keyout k -out c");
        openssl("pkcs12 -export -in c -inkey k -passin pass:word -passout pass:word -out store");
        String files = "certfile: c, keyfile: k, keyfile_password: word";

        try (FakePatroni secured = FakePatroni.secured(container.root.resolve("store"), "word")) {
            String listen = "PATRONI_RESTAPI_LISTEN=:" + secured.port();
            running(files, listen);
            logsInAs("anonymous");
            running("certfile: absent}\nctl: {" + files, listen);
            logsInAs("anonymous");
        }
    }

    private void openssl(String arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(("openssl " + arguments).split(" "));
        assertThat(command.directory(container.root.toFile()).start().waitFor()).isZero();
    }

    private void hideYaml() {
        container.write("hidden/yaml.py", "raise ImportError");
        container.env.put("PYTHONPATH", container.root + "/hidden");
    }

    private String yaml(String restapi) {
        return "restapi: {listen: '0.0.0.0:" + patroni.port() + "', " + restapi + "}";
    }

    private void running(String restapi, String... variables) {
        Path file = container.write("patroni.yml", yaml(restapi));
        container.process(20, List.of("python3", "/usr/bin/patroni", file.toString()), variables);
    }

    private void logsInAs(String login) {
        assertThat(get("/config")).isEqualTo(new Reply(200, "GET /config " + login));
    }

    private Reply get(String path) {
        return api().call(container.state(), FakeContainer.POD, "GET", path, null);
    }

    private static PatroniApi api() {
        return new PatroniApi(new ContainerBuilder().withName("pg").build());
    }
}
