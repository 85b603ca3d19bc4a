package dev.dbops.managementcenter.desired;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.dbops.failure.Refusal;
import dev.dbops.managementcenter.spec.HazelcastCluster;
import dev.dbops.managementcenter.spec.HazelcastCluster.MutualAuthentication;
import dev.dbops.managementcenter.spec.Ldap;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The content of the Secrets that a ManagementCenter refers to. Not a record, because a generated toString() could leak it into logs. */
public final class Inputs {
    private final Map<String, Secret> secrets;
    private final Map<String, KeyStores> keyStores = new TreeMap<>();
    private final List<String> digests = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private String ldapArguments = "";
    private String ldapDigest = "";

    /** {@code secrets} maps each name in {@link ManagementCenterSpec#inputSecrets} to its Secret. Secrets that do not exist are left out. */
    public Inputs(ManagementCenterSpec spec, Map<String, Secret> secrets) {
        this.secrets = secrets;
        spec.licenseSecret().ifPresent(name -> read("spec.licenseKeySecretName", name, this::license));
        spec.ldap()
                .map(Ldap::credentialsSecretName)
                .ifPresent(name -> read("spec.securityProvider.ldap.credentialsSecretName", name, this::credentials));
        for (int i = 0; i < spec.hazelcastClusters().size(); i++) {
            HazelcastCluster cluster = spec.hazelcastClusters().get(i);
            HazelcastCluster.Tls tls = cluster.tls();
            if (tls != null) {
                String field = "spec.hazelcastClusters[" + i + "].tls.secretName";
                read(field, tls.secretName(), secret -> certificates(cluster.name(), tls, secret));
            }
        }
    }

    public List<String> problems() {
        return List.copyOf(problems);
    }

    /** Returns a hash of the licence, LDAP and TLS values in the referenced Secrets. It is salted with their UIDs, so it does not reveal a password. */
    public String digest() {
        return Digest.of(digests);
    }

    String ldapDigest() {
        return ldapDigest;
    }

    /** Returns the LDAP credentials as an argument file for Management Center's {@code hz-mc conf} tool, so that ps never shows them. */
    String ldapArguments() {
        return ldapArguments;
    }

    KeyStores keyStores(String cluster) {
        return Objects.requireNonNull(keyStores.get(cluster));
    }

    private void read(String field, String name, Function<Secret, String> digestOf) {
        Secret secret = secrets.get(name);
        try {
            if (secret != null) {
                digests.add(digestOf.apply(secret));
            } else if (!name.isEmpty()) {
                throw new Refusal("does not exist");
            }
        } catch (Refusal e) {
            problems.add(field + ": the Secret '" + name + "' " + e.getMessage());
        }
    }

    private String license(Secret secret) {
        required(secret, "license-key");
        return salted(secret, "license", "license-key");
    }

    private String credentials(Secret secret) {
        ldapArguments = argument(secret, "username") + argument(secret, "password");
        ldapDigest = salted(secret, "ldap", "username", "password");
        return ldapDigest;
    }

    private String certificates(String cluster, HazelcastCluster.Tls tls, Secret secret) {
        String password = salted(secret, "key store", "ca.crt", "tls.crt", "tls.key");
        Optional<String> authority = value(secret, "ca.crt");
        var trusted = authority.isPresent()
                ? Pem.certificates("ca.crt", authority.get())
                : Pem.certificates("tls.crt", required(secret, "tls.crt"));
        Optional<KeyStores.Identity> identity = Optional.empty();
        if (tls.mutualAuthentication() == MutualAuthentication.Required) {
            var chain = Pem.certificates("tls.crt", required(secret, "tls.crt"));
            identity = Optional.of(
                    new KeyStores.Identity(Pem.privateKey(required(secret, "tls.key"), chain.get(0)), chain));
        }
        keyStores.put(cluster, new KeyStores(password, trusted, identity));
        return Digest.of(password);
    }

    private static String argument(Secret secret, String key) {
        String value = required(secret, key);
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw new Refusal("has a line break or other control character in '" + key
                    + "' (was it made with echo? Use echo -n, which adds no newline)");
        }
        return ConfigFiles.argument("ldap-" + key, value);
    }

    private static String required(Secret secret, String key) {
        return value(secret, key).orElseThrow(() -> new Refusal("has no value for the key '" + key + "'"));
    }

    static Optional<String> value(Secret secret, String key) {
        return Optional.ofNullable(secret.getData().get(key))
                .filter(encoded -> !encoded.isEmpty())
                .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8));
    }

    private static String salted(Secret secret, String purpose, String... keys) {
        List<String> values =
                Lists.transform(List.of(keys), key -> value(secret, key).orElse(""));
        return Digest.of(purpose, secret.getMetadata().getUid(), values);
    }
}
