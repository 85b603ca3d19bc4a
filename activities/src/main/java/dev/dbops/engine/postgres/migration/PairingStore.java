package dev.dbops.engine.postgres.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keeps each {@link PairingRecord} of a namespace in a Secret, beside the password with which the two clusters log in to each other. */
record PairingStore(Clusters clusters, String namespace) {
    private static final String LABEL = "dbops.dev/migration";
    private static final String RECORD = "pairing.json";
    private static final String PASSWORD = "password";

    static String newPassword() {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    ClusterRef ref(String cluster) {
        return new ClusterRef(namespace, cluster);
    }

    /** Returns the pairing that the cluster is part of, under any of its names. */
    Optional<PairingRecord> involving(String cluster) {
        return all().filter(record -> involves(record, cluster)).findFirst();
    }

    boolean same(String one, String other) {
        return one.equals(other) || clusters.queueOf(ref(one)).equals(clusters.queueOf(ref(other)));
    }

    Optional<PairingRecord> find(String id) {
        return secret(id).map(PairingStore::parse);
    }

    PairingRecord require(String id) {
        return find(id).orElseThrow(PairingStore::ended);
    }

    String password(String id) {
        return field(secret(id).orElseThrow(PairingStore::ended), PASSWORD);
    }

    /** Stores a new pairing. If two that share a cluster are stored at once, at least one of them sees the other, and is refused. */
    void create(PairingRecord record) {
        Secret secret = new SecretBuilder()
                .withNewMetadata()
                .withName("dbops-migration-" + record.id())
                .withNamespace(namespace)
                .addToLabels("app.kubernetes.io/managed-by", Kubernetes.FIELD_MANAGER)
                .addToLabels(LABEL, record.id())
                .endMetadata()
                .addToData(RECORD, encode(Sql.json(record)))
                .addToData(PASSWORD, encode(newPassword()))
                .build();
        clusters.api().resource(secret).create();
    }

    void requireAlone(PairingRecord record) {
        Optional<PairingRecord> rival = all().filter(other -> !other.id().equals(record.id())
                        && (involves(other, record.source().name())
                                || involves(other, record.target().name())))
                .findFirst();
        if (rival.isPresent()) {
            delete(record.id());
            throw new Refusal(
                    rival.get().owner().id() + " has just begun another migration of one of the two clusters");
        }
    }

    /** Applies the change to the stored record. Fails with a conflict if someone else stores one meanwhile. */
    PairingRecord update(String id, UnaryOperator<PairingRecord> change) {
        Secret secret = secret(id).orElseThrow(PairingStore::ended);
        PairingRecord before = parse(secret);
        PairingRecord after = change.apply(before);
        if (!after.equals(before)) {
            secret.getData().put(RECORD, encode(Sql.json(after)));
            clusters.api().resource(secret).update();
        }
        return after;
    }

    void delete(String id) {
        secret(id).ifPresent(secret -> clusters.api().resource(secret).delete());
    }

    private boolean involves(PairingRecord record, String cluster) {
        return same(record.source().name(), cluster) || same(record.target().name(), cluster);
    }

    private Stream<PairingRecord> all() {
        return Lookup.list(clusters.api().secrets(), namespace, LABEL).stream()
                .filter(secret -> Pods.label(secret, LABEL).isPresent())
                .map(PairingStore::parse);
    }

    private Optional<Secret> secret(String id) {
        return Lookup.find(clusters.api().secrets(), namespace, "dbops-migration-" + id);
    }

    private static PermanentFailure ended() {
        return new PermanentFailure("the migration has been ended meanwhile; 'dbops list' shows by whom");
    }

    private static PairingRecord parse(Secret secret) {
        try {
            return Payloads.json().readValue(field(secret, RECORD), PairingRecord.class);
        } catch (JsonProcessingException unreadable) {
            throw new PermanentFailure("the Secret " + Pods.name(secret)
                    + " is not the record of a migration; if none is going on, delete it");
        }
    }

    private static String field(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
    }

    private static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
