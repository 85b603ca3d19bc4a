package dev.dbops.managementcenter.desired;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.dbops.engine.Scripts;
import dev.dbops.managementcenter.spec.HazelcastCluster;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Builds the Secret mounted at /config: the init script, credentials, and the client config and key stores for each Hazelcast cluster. */
public final class ConfigFiles {
    /** The script's hash is in the pod template, so any edit to init.sh, even to a comment, restarts every Management Center. */
    static final String INIT_SCRIPT = Scripts.read(ConfigFiles.class, "init.sh");

    private static final YAMLMapper YAML = new YAMLMapper();

    private ConfigFiles() {}

    /** Builds the Secret. {@code present} is the data of the existing Secret, whose key stores are reused if they are up to date. */
    public static Secret secret(
            Owner owner, Inputs inputs, Optional<AdminPassword> admin, Map<String, String> present) {
        Function<String, byte[]> existing = file -> Base64.getDecoder().decode(present.getOrDefault(file, ""));
        Map<String, byte[]> files = new TreeMap<>();
        files.put("init.sh", INIT_SCRIPT.getBytes(UTF_8));
        if (owner.spec().ldap().isPresent()) {
            files.put("ldap.args", inputs.ldapArguments().getBytes(UTF_8));
        }
        admin.ifPresent(password -> password.files().forEach((name, text) -> files.put(name, text.getBytes(UTF_8))));
        for (HazelcastCluster cluster : owner.spec().hazelcastClusters()) {
            files.put(cluster.name() + ".yaml", clientFile(cluster, inputs));
            if (cluster.tls() != null) {
                KeyStores stores = inputs.keyStores(cluster.name());
                files.put(trustStore(cluster), stores.trustStore(existing.apply(trustStore(cluster))));
                if (stores.hasIdentity()) {
                    files.put(keyStore(cluster), stores.keyStore(existing.apply(keyStore(cluster))));
                }
            }
        }
        SecretBuilder secret =
                new SecretBuilder().withMetadata(owner.metadata(owner.spec().annotations()));
        files.forEach(
                (name, content) -> secret.addToData(name, Base64.getEncoder().encodeToString(content)));
        return secret.build();
    }

    /** Formats an option as one line of an argument file (@file) for hz-mc, Management Center's configuration tool. The value must have no control character. */
    static String argument(String option, String value) {
        return "\"--" + option + "=" + value.replace("\\", "\\\\").replace("\"", "\\\"") + "\"\n";
    }

    private static byte[] clientFile(HazelcastCluster cluster, Inputs inputs) {
        ObjectNode file = YAML.createObjectNode();
        ObjectNode network = file.putObject("hazelcast-client")
                .put("cluster-name", cluster.name())
                .putObject("network");
        network.putArray("cluster-members").add(cluster.address());
        ObjectNode properties = network.putObject("ssl")
                .put("enabled", cluster.tls() != null)
                .put("factory-class-name", "com.hazelcast.nio.ssl.BasicSSLContextFactory")
                .putObject("properties");
        if (cluster.tls() != null) {
            KeyStores stores = inputs.keyStores(cluster.name());
            properties.put("protocol", "TLSv1.2");
            properties.put("trustStore", "/config/" + trustStore(cluster)).put("trustStorePassword", stores.password());
            if (stores.hasIdentity()) {
                properties.put("keyStore", "/config/" + keyStore(cluster)).put("keyStorePassword", stores.password());
            }
        }
        try {
            return YAML.writeValueAsBytes(file);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String trustStore(HazelcastCluster cluster) {
        return cluster.name() + ".jks";
    }

    private static String keyStore(HazelcastCluster cluster) {
        return cluster.name() + ".keystore";
    }
}
