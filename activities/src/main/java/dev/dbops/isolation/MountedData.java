package dev.dbops.isolation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Maps;
import dev.dbops.copy.Copy;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The copy's own version of a ConfigMap or Secret that the source's pods use.
 *
 * @param entries a Secret's bytes are held as ISO 8859-1, so that those which are not text survive unchanged
 * @param variables whether envFrom reads it
 * @param initScripts whether an image's entry point runs its files when it creates the database
 */
record MountedData(
        HasMetadata original, String name, Map<String, String> entries, boolean variables, boolean initScripts) {
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i).*(PASSWORD|PASSWD|PWD|SECRET|TOKEN|_KEY)(_(SUPERUSER|ADMIN|STANDBY))?");
    private static final Pattern TEXT_FILE = Pattern.compile("(?i).*\\.(conf|cnf|ini|ya?ml|json|sh|sql|env)");

    static MountedData of(HasMetadata original, String name, boolean variables, boolean initScripts) {
        Map<String, String> entries = new TreeMap<>();
        if (original instanceof Secret secret) {
            secret.getData()
                    .forEach((key, value) ->
                            entries.put(key, new String(Base64.getDecoder().decode(value), ISO_8859_1)));
        } else {
            entries.putAll(((ConfigMap) original).getData());
        }
        return new MountedData(original, name, entries, variables, initScripts);
    }

    /** Whether a variable holds a credential, which must stay as it is whatever it looks like. */
    static boolean namesSecret(String variable) {
        return SECRET_NAME.matcher(variable).matches();
    }

    String title() {
        return original.getKind() + " " + Pods.name(original);
    }

    /** Returns the keys of a Secret that no longer have the source's values. */
    Set<String> editedSecretKeys() {
        Map<String, String> before = of(original, name, variables, initScripts).entries();
        return original instanceof Secret
                ? Maps.filterEntries(before, entry -> !entry.getValue().equals(entries.get(entry.getKey())))
                        .keySet()
                : Set.of();
    }

    /** Whether the entry is a script or settings, rather than a password or a certificate. */
    boolean isText(String key) {
        return original instanceof ConfigMap
                || TEXT_FILE.matcher(key).matches()
                || entries.getOrDefault(key, "").startsWith("#!");
    }

    HasMetadata build(Copy copy) {
        ObjectMeta metadata = CopyTemplate.metadata(copy, name);
        if (original instanceof ConfigMap map) {
            return new ConfigMapBuilder()
                    .withMetadata(metadata)
                    .withData(entries)
                    .withBinaryData(map.getBinaryData())
                    .build();
        }
        Map<String, String> encoded =
                Maps.transformValues(entries, value -> Base64.getEncoder().encodeToString(value.getBytes(ISO_8859_1)));
        return new SecretBuilder()
                .withMetadata(metadata)
                .withData(new TreeMap<>(encoded))
                .build();
    }

    @Override
    public String toString() {
        return title(); // the entries may be secret
    }
}
