package dev.dbops.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.configuration.FileRef;
import dev.dbops.kubernetes.Lookup;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A reference to a ConfigMap or a Secret, with methods that read and write either kind. */
record FileHolder(String name, boolean secret) {
    static FileHolder of(FileRef file) {
        return new FileHolder(file.configMap(), file.secret());
    }

    FileRef file(String key) {
        return new FileRef(name, key, secret);
    }

    Optional<HasMetadata> find(KubernetesClient api, String namespace) {
        return secret
                ? Lookup.find(api.secrets(), namespace, name).map(HasMetadata.class::cast)
                : Lookup.find(api.configMaps(), namespace, name).map(HasMetadata.class::cast);
    }

    /** Returns the text files in a ConfigMap or Secret by key, skipping binary ones. */
    static Map<String, String> texts(HasMetadata object) {
        if (!(object instanceof Secret secret)) {
            return ((ConfigMap) object).getData();
        }
        Map<String, String> texts = new HashMap<>();
        secret.getData().forEach((key, encoded) -> text(encoded).ifPresent(text -> texts.put(key, text)));
        return texts;
    }

    static void put(HasMetadata object, String key, String text) {
        if (object instanceof Secret secret) {
            secret.getData().put(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
        } else {
            ((ConfigMap) object).getData().put(key, text);
        }
    }

    static boolean immutable(HasMetadata object) {
        return Boolean.TRUE.equals(
                object instanceof Secret secret ? secret.getImmutable() : ((ConfigMap) object).getImmutable());
    }

    /** Decodes a Secret's base64 value, or returns empty if it is not UTF-8 text. */
    static Optional<String> text(String encoded) {
        try {
            return Optional.of(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(Base64.getDecoder().decode(encoded)))
                    .toString());
        } catch (CharacterCodingException binary) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return file("").holder();
    }
}
