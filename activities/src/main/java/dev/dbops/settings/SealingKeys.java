package dev.dbops.settings;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.sealing.Sealed;
import dev.dbops.sealing.Sealed.SealingKey;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The key pairs that encrypt ("seal") setting values in requests. Each namespace has one, in a Secret that all workers share and RBAC protects. */
final class SealingKeys {
    static final String SECRET = "dbops-sealing-key";

    private static final String PUBLIC = "public.der";
    private static final String PRIVATE = "private.der";

    private final KubernetesClient api;
    private final Map<String, Optional<KeyPair>> read = new HashMap<>();

    SealingKeys(KubernetesClient api) {
        this.api = api;
    }

    /** Returns the namespace's public key, creating the pair if needed. If two workers race, one gets a conflict, and finds the key on its retry. */
    SealingKey publicKey(String namespace) {
        KeyPair pair = find(namespace).orElseGet(() -> create(namespace));
        return new SealingKey(namespace, base64(pair.getPublic()));
    }

    /** Decrypts a value that the CLI encrypted for this cluster. Returns an unencrypted value unchanged. */
    String open(String text, ClusterRef cluster) {
        Optional<Sealed> sealed = Sealed.parse(text);
        if (sealed.isPresent() && !sealed.get().isFor(cluster)) {
            throw new Refusal("a setting's value was encrypted (sealed) for "
                    + sealed.get().audience() + ", not for " + cluster
                    + "; submit the request again with the dbops command, giving the plain value");
        }
        return sealed.map(this::open).orElse(text);
    }

    String open(Sealed sealed) {
        return find(sealed.keyNamespace())
                .flatMap(sealed::open)
                .orElseThrow(() -> new Refusal("a setting's value was encrypted with a key that Secret " + SECRET
                        + " in namespace " + sealed.keyNamespace()
                        + " no longer holds; submit the request again, or recreate its schedule"));
    }

    private Optional<KeyPair> find(String namespace) {
        return read.computeIfAbsent(
                namespace,
                absent -> Lookup.find(api.secrets(), namespace, SECRET).map(secret -> decode(secret, namespace)));
    }

    private KeyPair create(String namespace) {
        KeyPair pair;
        try {
            pair = KeyPairGenerator.getInstance(Sealed.CURVE).generateKeyPair();
        } catch (NoSuchAlgorithmException unsupported) {
            throw new Refusal(
                    "the worker's Java runtime has no X25519, which dbops needs to encrypt setting values; pass them with --set-from-secret instead");
        }
        Secret secret = new SecretBuilder()
                .withNewMetadata()
                .withName(SECRET)
                .addToLabels("app.kubernetes.io/managed-by", "dbops")
                .endMetadata()
                .withImmutable(true)
                .addToData(PUBLIC, base64(pair.getPublic()))
                .addToData(PRIVATE, base64(pair.getPrivate()))
                .build();
        api.secrets().inNamespace(namespace).resource(secret).create();
        return pair;
    }

    private static KeyPair decode(Secret secret, String namespace) {
        try {
            return new KeyPair(
                    Sealed.publicKey(field(secret, PUBLIC)),
                    KeyFactory.getInstance(Sealed.CURVE)
                            .generatePrivate(new PKCS8EncodedKeySpec(field(secret, PRIVATE))));
        } catch (GeneralSecurityException damaged) {
            throw new Refusal("Secret " + SECRET + " in namespace " + namespace
                    + " holds no valid dbops key; delete it, and dbops will create a new encryption key");
        }
    }

    private static byte[] field(Secret secret, String name) {
        return Base64.getDecoder().decode(secret.getData().getOrDefault(name, ""));
    }

    private static String base64(Key key) {
        return Base64.getEncoder().encodeToString(key.getEncoded());
    }
}
