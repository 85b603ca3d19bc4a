package dev.dbops.engine.sentinel;

import static dev.dbops.engine.FakeContainer.POD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginScriptTest {
    private static final String AWKWARD = "s3cret $(: >made) `x` \\n '\" *";

    private FakeContainer container;
    private FakeRedis redis;

    @BeforeEach
    void create(@TempDir Path root) {
        container = new FakeContainer(root);
        redis = new FakeRedis(container);
    }

    @Test
    void anOpenServerIsSentNoPassword() {
        container.env.put("REDISCLI_AUTH", "unwanted");
        redis.when("*", "[ -n \"$REDISCLI_AUTH\" ]", "echo AUTH failed");

        logsIn();
    }

    @ParameterizedTest
    @ValueSource(strings = {"REDISCLI_AUTH", "REDIS_PASSWORD", "DB_PASS", "AUTH"})
    void aPasswordInAVariableStaysTextAndOffCommandLines(String name) {
        container.env.put("OTHER_PASSWORD", "wrong");
        container.env.put(name, AWKWARD);
        require(AWKWARD);

        logsIn();
        assertThat(container.read("command-lines") + container.read("out") + container.read("err"))
                .doesNotContain("s3cret");
        assertThat(container.root.resolve("made")).doesNotExist();
    }

    @Test
    void aVariableMayNameAFile() {
        container.env.put(
                "REDIS_PASSWORD_FILE", container.write("secret", "one\n").toString());
        require("one");

        logsIn();
    }

    @Test
    void aLineThatIsNoVariableDoesNotEndTheSearch() {
        container.env.put("NOTES", "first\n2ND_PASSWORD=x");
        container.write("conf/redis.conf", "masterauth one");
        require("one");

        logsIn();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            conf/redis.conf                   | requirepass one                | one
            conf/nested/redis.conf            | ~  requirepass   "o \\"n\\\\e"  ~ | o "n\\e
            etc/redis/redis.conf              | requirepass 'o ne'             | o ne
            opt/bitnami/redis/etc/redis.conf  | masterauth one                 | one
            usr/local/etc/redis/valkey.conf   | primaryauth one                | one
            conf/sentinel.conf                | sentinel auth-pass cache one   | one
            """)
    void aPasswordInAConfigurationFileIsFound(String file, String line, String password) {
        container.write(file, "port 6379\r\n" + line + "\r\n");
        require(password);

        logsIn();
    }

    @Test
    void aPasswordInTheTemplateIsFound() {
        container.env.put("WORD", "one");
        require("one");

        logsIn("--requirepass", "one");
        logsIn("--requirepass", "$(WORD)");
        logsIn("--requirepass", "$(cat " + container.write("secret", "one") + ")");
    }

    @Test
    void eachKnownUserIsTried() {
        container.env.put("REDIS_USERNAME", "app");
        container.write("conf/redis.conf", "masteruser replicator\nmasterauth one");
        redis.when("*", "[ \"$user\" = app ]", "echo NOPERM");
        redis.when("*", "[ \"$user:$REDISCLI_AUTH\" != replicator:one ]", "echo WRONGPASS");

        logsIn();
    }

    @Test
    void whenNoPasswordFitsNoneIsQuoted() {
        container.write("conf/redis.conf", "# requirepass one\nrequirepass s3cret");
        require("one");

        assertThatThrownBy(this::logsIn)
                .hasMessageStartingWith("port 6379 accepts no password")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aSilentServerIsAskedOnceAndUnderALimit() {
        container.env.put("REDIS_PASSWORD", "one");
        redis.on("*", "echo $LIMIT >limit");

        assertThatThrownBy(this::logsIn).hasMessage("nothing answers on port 6379");
        assertThat(redis.calls()).hasSize(1);
        assertThat(container.read("limit")).isEqualTo("5\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "one"})
    void aBusyServerIsQuoted(String password) {
        container.env.put("REDIS_PASSWORD", "one");
        require(password);
        redis.on("*", "echo BUSY Redis is busy running a script.; echo");

        assertThatThrownBy(this::logsIn).hasMessage("port 6379 answers: BUSY Redis is busy running a script");
    }

    @Test
    void theClientCertificateIsPreferredToTheServers() {
        container.write(
                "conf/redis.conf",
                "tls-cert-file %s\ntls-key-file %s\ntls-client-cert-file %s\ntls-client-key-file %s\ntls-ca-cert-file %s"
                        .formatted(file("s.crt"), file("s.key"), file("c.crt"), file("c.key"), file("ca.crt")));
        redis.when("*", "[ \"$tls\" != ' c.crt c.key ca.crt' ]", "true");

        logsIn();
    }

    @Test
    void certificatesComeFromTheTemplateOrFromVariables() {
        container.env.put("REDIS_TLS_CA_FILE", file("ca.crt"));
        container.env.put("REDIS_PASSWORD", "one");
        redis.when("*", "[ \"$tls\" != ' both.pem both.pem ca.crt' ]", "true");
        require("one");

        logsIn("--tls-cert-file", file("both.pem"), "--tls-key-file", "/absent");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "one"})
    void aPortWithoutTlsIsReachedDespiteCertificates(String password) {
        container.env.put("REDIS_TLS_CERT_FILE", file("s.crt"));
        container.env.put("REDIS_PASSWORD", "one");
        redis.when("*", "[ -n \"$tls\" ]", "true");
        require(password);

        logsIn();
    }

    @Test
    void valkeysClientWillDoAndSoWillAnImageWithoutTimeout() throws IOException {
        Files.move(container.root.resolve("bin/redis-cli"), container.root.resolve("bin/valkey-cli"));
        Files.delete(container.root.resolve("bin/timeout"));

        logsIn();
    }

    @Test
    void anImageWithoutAClientIsNamed() throws IOException {
        Files.delete(container.root.resolve("bin/redis-cli"));

        assertThatThrownBy(this::logsIn).hasMessage("the container has no redis-cli");
    }

    private void require(String password) {
        redis.when("*", "[ \"$REDISCLI_AUTH\" != " + Scripts.quote(password) + " ]", "echo NOAUTH");
    }

    private String file(String name) {
        return container.write(name, "").toString();
    }

    private void logsIn(String... arguments) {
        assertThat(redis.cli(arguments).ask(container.state(), POD, RedisCli.send("PING")))
                .isEqualTo("OK\n");
    }
}
