package dev.dbops.managementcenter.desired;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys are made by OpenSSL, as users' are. */
class KeyStoresTest {
    private static final String EC = "ec -pkeyopt ec_paramgen_curve:prime256v1";
    private static final Owner TRUST_ONLY =
            Fixtures.owner("hazelcastClusters: [{address: hz, tls: {secretName: tls}}]");
    private static final Owner MUTUAL = Fixtures.owner(
            "hazelcastClusters: [{address: hz, tls: {secretName: tls, mutualAuthentication: Required}}]");

    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource({
        "rsa:2048, pkey, BEGIN PRIVATE KEY",
        "rsa:2048, pkey -traditional, BEGIN RSA PRIVATE KEY",
        EC + ", pkey, BEGIN PRIVATE KEY",
        EC + ", ec, BEGIN EC PRIVATE KEY",
        "ec -pkeyopt ec_paramgen_curve:secp521r1, ec, BEGIN EC PRIVATE KEY",
        "ed25519, pkey, BEGIN PRIVATE KEY"
    })
    void everyUsualKeyFormatGivesAKeyStoreWithTheWholeChain(String algorithm, String conversion, String header)
            throws Exception {
        Map<String, String> tls = identity("client", algorithm);
        openssl(conversion + " -in key.pem -out converted.pem");
        tls.put("tls.key", Files.readString(scratch.resolve("converted.pem")));
        tls.merge("tls.crt", identity("issuer", EC).get("tls.crt"), String::concat);
        assertThat(tls.get("tls.key")).contains(header);

        KeyStore store = open(files(MUTUAL, tls, Map.of()), "keyStore");

        assertThat(store.isKeyEntry("hazelcast")).isTrue();
        assertThat(store.getCertificateChain("hazelcast")).hasSize(2);
    }

    @Test
    void trustAloneCopiesNoPrivateKeyAndPrefersTheAuthority() throws Exception {
        Map<String, String> tls = identity("server", EC);
        assertThat(subjects(open(files(TRUST_ONLY, tls, Map.of()), "trustStore")))
                .containsExactly("CN=server");

        tls.put("ca.crt", identity("authority", EC).get("tls.crt"));
        Secret files = files(TRUST_ONLY, tls, Map.of());
        assertThat(subjects(open(files, "trustStore"))).containsExactly("CN=authority");
        assertThat(files.getData()).containsOnlyKeys("init.sh", "dev.yaml", "dev.jks");
    }

    @Test
    void storesAreRewrittenOnlyWhenOutdatedOrDamaged() throws Exception {
        Map<String, String> tls = identity("first", EC);
        Map<String, String> first = files(MUTUAL, tls, Map.of()).getData();
        assertThat(files(MUTUAL, tls, first).getData()).isEqualTo(first);

        assertThat(subjects(open(files(MUTUAL, identity("second", EC), first), "trustStore")))
                .containsExactly("CN=second");
        assertThat(subjects(open(files(MUTUAL, tls, Map.of("dev.jks", "AAAA")), "trustStore")))
                .containsExactly("CN=first");
    }

    @Test
    void unusableContentIsRefusedByName() throws Exception {
        Map<String, String> tls = identity("client", EC);
        tls.put("tls.key", identity("other", EC).get("tls.key"));
        assertThat(inputs(MUTUAL, tls).problems())
                .singleElement()
                .asString()
                .contains("[0].tls.secretName", "not the key of");
        tls.put("tls.key", "secret nonsense");
        assertThat(inputs(MUTUAL, tls).problems())
                .singleElement()
                .asString()
                .contains("no unencrypted PEM private key")
                .doesNotContain("nonsense");
        assertThat(inputs(TRUST_ONLY, Map.of("tls.crt", "nonsense")).problems())
                .singleElement()
                .asString()
                .contains("no readable PEM certificate");
    }

    private static Inputs inputs(Owner owner, Map<String, String> tls) {
        return new Inputs(owner.spec(), Map.of("tls", Fixtures.secret(tls)));
    }

    private static Secret files(Owner owner, Map<String, String> tls, Map<String, String> present) {
        assertThat(inputs(owner, tls).problems()).isEmpty();
        return ConfigFiles.secret(owner, inputs(owner, tls), Optional.empty(), present);
    }

    /** Opens a store as the Hazelcast client would: by the path and password in the client file. */
    private static KeyStore open(Secret files, String property) throws Exception {
        JsonNode properties = new YAMLMapper()
                .readTree(Fixtures.file(files, "dev.yaml"))
                .at("/hazelcast-client/network/ssl/properties");
        byte[] file = Fixtures.file(files, properties.path(property).asText().replace("/config/", ""));
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(
                new ByteArrayInputStream(file),
                properties.path(property + "Password").asText().toCharArray());
        return store;
    }

    private static List<String> subjects(KeyStore store) throws Exception {
        List<String> subjects = Collections.list(store.aliases());
        for (int i = 0; i < subjects.size(); i++) {
            subjects.set(
                    i,
                    ((X509Certificate) store.getCertificate(subjects.get(i)))
                            .getSubjectX500Principal()
                            .getName());
        }
        return subjects;
    }

    private Map<String, String> identity(String name, String algorithm) throws Exception {
        openssl("req -x509 -nodes -newkey " + algorithm + " -subj /CN=" + name + " -keyout key.pem -out cert.pem");
        return new HashMap<>(Map.of(
                "tls.crt",
                Files.readString(scratch.resolve("cert.pem")),
                "tls.key",
                Files.readString(scratch.resolve("key.pem"))));
    }

    private void openssl(String arguments) throws InterruptedException {
        try {
            Process openssl = new ProcessBuilder(("openssl " + arguments).split(" ", -1))
                    .directory(scratch.toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            assertThat(openssl.waitFor()).isZero();
        } catch (IOException e) {
            abort("skipped: openssl is not installed");
        }
    }
}
