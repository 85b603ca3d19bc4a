package dev.dbops.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.spi.Contents;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster held before and after each of its recent backups, for a later restore to be checked against. Each record is a Secret, as the
 * tables of a large database would not fit in Temporal's history. The cluster's workload owns them, so they go when it does.
 */
public record BackupRecords(Clusters clusters, ClusterRef ref, ManagedCluster cluster) {
    private static final String OF = "dbops.dev/backup-record-of";
    private static final String NAME = "dbops.dev/backup-name";
    private static final String STARTED = "dbops.dev/backup-started";
    private static final String COMPLETED = "dbops.dev/backup-completed";
    private static final String KEY = "contents.gz";
    private static final int KEPT = 30;
    private static final int MOST_BYTES = 700_000;
    private static final Duration LIMIT = Duration.ofMinutes(5);

    /** {@code completed} is null if the backup failed, or is still running. */
    record Entry(String backup, Instant started, @Nullable Instant completed, Supplier<Contents> contents) {}

    /** Records the contents just before a backup starts. A backup matters more than its record, so a database that cannot be asked is skipped. */
    public void before(String backup) {
        if (CopySource.isRestorable(cluster) && secret(backup).isEmpty()) {
            contents()
                    .map(BackupRecords::packed)
                    .filter(packed -> packed.length() < MOST_BYTES)
                    .ifPresent(packed -> {
                        Secret record = new SecretBuilder()
                                .withMetadata(BackupTimes.metadata(cluster, secretName(backup)))
                                .editMetadata()
                                .addToLabels(OF, owner())
                                .addToAnnotations(NAME, backup)
                                .addToAnnotations(STARTED, Instant.now().toString())
                                .endMetadata()
                                .addToData(KEY, packed)
                                .build();
                        clusters.api().resource(record).create();
                        all().stream()
                                .skip(KEPT)
                                .forEach(old -> clusters.api().resource(old).delete());
                    });
        }
    }

    /** Narrows the record to what was there throughout the backup. */
    public void after(String backup) {
        secret(backup)
                .filter(record -> Pods.annotation(record, COMPLETED).isEmpty())
                .ifPresent(record -> {
                    contents()
                            .ifPresent(now -> record.getData()
                                    .put(KEY, packed(unpacked(record).throughout(now))));
                    record.getMetadata()
                            .getAnnotations()
                            .put(COMPLETED, Instant.now().toString());
                    clusters.api().resource(record).update();
                });
    }

    Optional<Entry> find(String backup) {
        return secret(backup).map(BackupRecords::entry);
    }

    Optional<Entry> newest() {
        return all().stream().findFirst().map(BackupRecords::entry);
    }

    private Optional<Contents> contents() {
        try {
            return CopySource.of(clusters, ref).contents(LIMIT);
        } catch (Refusal unsupported) {
            return Optional.empty();
        }
    }

    private List<Secret> all() {
        return Lookup.list(clusters.api().secrets(), ref.namespace(), OF + "=" + owner()).stream()
                .sorted(Comparator.comparing((Secret record) -> entry(record).started())
                        .reversed())
                .toList();
    }

    private Optional<Secret> secret(String backup) {
        return CopySource.isRestorable(cluster)
                ? Lookup.find(clusters.api().secrets(), ref.namespace(), secretName(backup))
                : Optional.empty();
    }

    private String secretName(String backup) {
        return "dbops-backup-" + Digests.sha256(owner() + backup).substring(0, 16);
    }

    private String owner() {
        return Pods.uid(BackupTimes.owner(cluster));
    }

    private static Entry entry(Secret record) {
        return new Entry(
                Pods.annotation(record, NAME).orElseThrow(),
                Instant.parse(Pods.annotation(record, STARTED).orElseThrow()),
                Pods.annotation(record, COMPLETED).map(Instant::parse).orElse(null),
                () -> unpacked(record));
    }

    private static String packed(Contents contents) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(contents.format().getBytes(UTF_8));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static Contents unpacked(Secret record) {
        try (GZIPInputStream gzip = new GZIPInputStream(new ByteArrayInputStream(
                Base64.getDecoder().decode(record.getData().get(KEY))))) {
            return Contents.parse(new String(gzip.readAllBytes(), UTF_8));
        } catch (IOException damaged) {
            throw new PermanentFailure("Secret " + Pods.name(record) + ", the record of a backup, is damaged"
                    + Failures.NEXT + "delete it");
        }
    }
}
