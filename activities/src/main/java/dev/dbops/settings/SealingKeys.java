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

/** One key pair per namespace, kept in a Secret there, so that all workers share it and RBAC protects it. */
final class SealingKeys {
    static final String SECRET = "dbops-sealing-key";

    private static final String PUBLIC = "public.der";
    private static final String PRIVATE = "private.der";

    private final KubernetesClient api;
    private final Map<String, Optional<KeyPair>> read = new HashMap<>();

    SealingKeys(KubernetesClient api) {
        this.api = api;
    }

    /** If two workers create the key at once, one gets a conflict, and finds the other's key on its retry. */
    SealingKey publicKey(String namespace) {
        KeyPair pair = find(namespace).orElseGet(() -> create(namespace));
        return new SealingKey(namespace, base64(pair.getPublic()));
    }

    /** A text that is not sealed is returned as it is. */
    String open(String text, ClusterRef cluster) {
        Optional<Sealed> sealed = Sealed.parse(text);
        if (sealed.isPresent() && !sealed.get().isFor(cluster)) {
            throw new Refusal("a value was sealed for " + sealed.get().audience() + ", not for " + cluster
                    + "; give it again with the command line");
        }
        return sealed.map(this::open).orElse(text);
    }

    String open(Sealed sealed) {
        return find(sealed.keyNamespace())
                .flatMap(sealed::open)
                .orElseThrow(() -> new Refusal(
                        "a value was sealed to a key that Secret " + SECRET + " in namespace " + sealed.keyNamespace()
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
            throw new Refusal("the worker's Java runtime has no X25519; use --set-from-secret");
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
            throw new Refusal(
                    "Secret " + SECRET + " in namespace " + namespace + " holds no valid dbops key; delete it");
        }
    }

    private static byte[] field(Secret secret, String name) {
        return Base64.getDecoder().decode(secret.getData().getOrDefault(name, ""));
    }

    private static String base64(Key key) {
        return Base64.getEncoder().encodeToString(key.getEncoded());
    }
}
