package dev.dbops.cluster;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a cluster's last backup completed, and when its last drill passed. Each is null if there has been none that dbops can see. */
public record BackupAges(
        @Nullable Instant lastBackupAt,
        @Nullable Long backupAgeSeconds,
        @Nullable Instant lastDrillAt,
        @Nullable Long drillAgeSeconds) {
    public static BackupAges of(@Nullable Instant backup, @Nullable Instant drill, Instant now) {
        return new BackupAges(backup, age(backup, now), drill, age(drill, now));
    }

    private static @Nullable Long age(@Nullable Instant time, Instant now) {
        return time == null ? null : Math.max(0, Duration.between(time, now).toSeconds());
    }
}
