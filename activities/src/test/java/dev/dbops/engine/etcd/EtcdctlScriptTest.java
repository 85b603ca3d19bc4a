package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.engine.FakeContainer;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fake etcdctl prints its arguments, and the variables that would steer the real one. */
class EtcdctlScriptTest {
    private static final String TLS = "--listen-client-urls=https://0.0.0.0:1";

    private FakeContainer container;

    @BeforeEach
    void create(@TempDir Path root) {
        container = new FakeContainer(root);
        container.install("etcdctl", "printf '[%s]' \"$@\"; echo; env | sed -n 's/^ETCDCTL_//p'");
        container.process(1, List.of("sh", "--listen-client-urls=http://wrapper:1"));
    }

    @Test
    void aPlainEtcdNeedsOnlyItsUsualAddress() {
        etcd("--cert-file=unused");

        assertThat(run()).containsExactlyInAnyOrder("[put][it's $HOME]", "API=3", "ENDPOINTS=http://127.0.0.1:2379");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --listen-client-urls=http://0.0.0.0:1             | http://127.0.0.1:1
            --listen-client-urls http://[::]:2                | http://127.0.0.1:2
            -listen-client-urls=http://own:3,http://0.0.0.0:4 | http://own:3
            --name=a                                          | http://variable:5
            """)
    void theAddressIsTheFirstThatEtcdListensOn(String arguments, String endpoint) {
        container.process(
                20, List.of(("/bin/etcd " + arguments).split(" ")), "ETCD_LISTEN_CLIENT_URLS=http://variable:5");

        assertThat(run()).contains("ENDPOINTS=" + endpoint);
    }

    @Test
    void withNoEtcdRunningTheContainersVariablesCount() {
        container.replace("/proc/self", "proc/self");
        container.write("proc/self/cmdline", "sh\0");
        container.write("proc/self/environ", "ETCD_LISTEN_CLIENT_URLS=http://own:1\0");

        assertThat(run()).contains("ENDPOINTS=http://own:1");
    }

    @Test
    void tlsUsesTheServersCertificate() {
        etcd(TLS, "--peer-cert-file=/peer.crt", "--cert-file=/s.crt", "--key-file", "/s.key");

        assertThat(run())
                .contains(
                        "ENDPOINTS=https://127.0.0.1:1", "CERT=/s.crt", "KEY=/s.key", "INSECURE_SKIP_TLS_VERIFY=true");
    }

    @Test
    void theContainersOwnClientSettingsAreKept() {
        etcd(TLS, "--cert-file=/s.crt", "--key-file=/s.key");
        container.env.put("ETCDCTL_CERT", "/c.crt");
        container.env.put("ETCDCTL_USER", "ops:one");
        container.env.put("ETCD_ROOT_PASSWORD", "two");

        assertThat(run()).contains("CERT=/c.crt", "USER=ops:one").noneMatch(line -> line.matches("(KEY|PASSWORD)=.*"));
    }

    @Test
    void automaticTlsHasNoCertificate() {
        etcd(TLS, "--auto-tls");

        assertThat(run())
                .contains("INSECURE_SKIP_TLS_VERIFY=true", "INSECURE_TRANSPORT=false")
                .noneMatch(line -> line.startsWith("CERT="));
    }

    @Test
    void aConfigurationFileOverridesFlags() {
        configured("listen-client-urls: 'http://0.0.0.0:7'\n");

        assertThat(run()).contains("ENDPOINTS=http://127.0.0.1:7");
    }

    @Test
    void aCommentInTheFileIsNoPartOfAValue() {
        configured("# listen-client-urls: http://old:1\r\nlisten-client-urls: http://own:7 # for clients\r\n");

        assertThat(run()).contains("ENDPOINTS=http://own:7");
    }

    @Test
    void thePeersCertificateInTheFileIsPassedOver() {
        configured("""
                peer-transport-security:
                  cert-file: /peer.crt

                # the peers' key
                  key-file: /peer.key
                client-transport-security:
                  cert-file: "/s.crt"
                  key-file: /s.key
                listen-client-urls: https://0.0.0.0:1
                """);

        assertThat(run()).contains("CERT=/s.crt", "KEY=/s.key");
    }

    @Test
    void aRelativeFileIsInEtcdsOwnFolder() {
        container.write("proc/20/cwd/etcd.yaml", "listen-client-urls: http://own:7\n");
        etcd("--config-file=etcd.yaml");

        assertThat(run()).contains("ENDPOINTS=http://own:7");
    }

    @ParameterizedTest
    @CsvSource({"ETCD_ROOT_PASSWORD, o $ne", "ROOT_PASSWORD, o $ne", "ETCD_ROOT_PASSWORD_FILE, secret"})
    void theRootPasswordTravelsInAVariable(String name, String value) {
        etcd();
        container.write("secret", "o $ne\n");
        container.env.put(name, value);

        assertThat(run()).startsWith("[put][it's $HOME]").contains("USER=root", "PASSWORD=o $ne");
    }

    @Test
    void aRefusalIsQuotedWithoutLogLines() {
        etcd();
        container.install(
                "etcdctl",
                "echo '{\"level\":\"warn\"}' >&2; echo 'Error: etcdserver: no leader for /secret/key' >&2; exit 1");

        assertThatThrownBy(this::run).hasMessage("etcdctl says: etcdserver: no leader");
    }

    @Test
    void aFatalLogLineIsQuotedWhereThereIsNothingElse() {
        etcd();
        container.install(
                "etcdctl",
                "echo '{\"level\":\"fatal\",\"msg\":\"cluster ID mismatch\",\"stacktrace\":\"main\"}' >&2; exit 1");

        assertThatThrownBy(this::run).hasMessage("etcdctl says: cluster ID mismatch");
    }

    @Test
    void anEtcdThatTellsItsStatusOnlyAfterALoginIsGivenOneOrTheWayOutIsNamed() {
        etcd();
        container.install("etcdctl", """
                [ "$ETCDCTL_USER:$ETCDCTL_PASSWORD" != root:word ] || { echo '[{"Status": {"leader": 10}}]'; exit; }
                echo 'Failed to get the status of endpoint 127.0.0.1:2379 (etcdserver: user name is empty)' >&2; exit 1
                """);
        assertThat(Status.ask(container.state(), FakeContainer.POD, etcdctl()).error())
                .contains("user name is empty", "ETCDCTL_USER and ETCDCTL_PASSWORD");

        container.env.put("ETCD_ROOT_PASSWORD", "word");

        assertThat(Status.ask(container.state(), FakeContainer.POD, etcdctl()).leader())
                .isEqualTo("a");
    }

    @ParameterizedTest
    @CsvSource({"ETCD_ROOT_PASSWORD, o:$ne", "ETCDCTL_USER, root:o:$ne"})
    void anOldEtcdctlThatTakesVariablesForConflictsGetsFlagsAndThePasswordAsInput(String name, String value) {
        etcd(TLS, "--cert-file=/s.crt", "--key-file=/s.key");
        container.env.put(name, value);
        container.install("etcdctl", """
                env | grep -v ^ETCDCTL_API= | grep -q ^ETCDCTL_ && echo 'conflicting environment variable' >&2 && exit 1
                echo "$@"; cat
                """);

        assertThat(run())
                .containsExactly(
                        "--endpoints=https://127.0.0.1:1 --insecure-skip-tls-verify --insecure-transport=false"
                                + " --cert=/s.crt --key=/s.key --user=root put it's $HOME",
                        "o:$ne",
                        "o:$ne");
    }

    private static Etcdctl etcdctl() {
        return new Etcdctl(new ContainerBuilder().withName("etcd").build());
    }

    private void configured(String yaml) {
        etcd(
                "--listen-client-urls=http://flag:1",
                "--config-file",
                container.write("etcd.yaml", yaml).toString());
    }

    private void etcd(String... arguments) {
        container.process(20, List.of(("etcd " + String.join(" ", arguments)).split(" ")));
    }

    private List<String> run() {
        return etcdctl()
                .require(container.state(), FakeContainer.POD, "put", "it's $HOME")
                .lines()
                .toList();
    }
}
