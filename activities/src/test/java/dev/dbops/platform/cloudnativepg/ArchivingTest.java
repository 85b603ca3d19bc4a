package dev.dbops.platform.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ArchivingTest {
    private static final long SEGMENT = 16 << 20;
    private static final String FILE = "000000020000000000000005";

    @Test
    void walIsArchivedOnceItsSegmentIsClosedAndNoneUpToItWaits() {
        Random random = new Random(22);
        for (int round = 0; round < 2000; round++) {
            long size = 1L << (20 + random.nextInt(11));
            long perFile = (1L << 32) / size;
            long last = 3L + random.nextInt(20_000);
            long current = last + random.nextInt(3);
            long first = last - 2 + random.nextInt(5);
            long end = last * size + (random.nextBoolean() ? size : 1 + random.nextInt((int) size));
            String waiting = first < current ? "%08X%08X".formatted(first / perFile, first % perFile) : null;
            Archiving archiving = new Archiving(
                    current * size + random.nextInt(2), "00000001", size, true, 1, 1, waiting, false, null);

            assertThat(archiving.hasArchived(end))
                    .as("round %d", round)
                    .isEqualTo(current > last && (waiting == null || first > last));
        }
    }

    @Test
    void aSegmentThatFailedOrHasWaitedLongIsAProblem() {
        assertThat(waiting(1, FILE, false).problem()).contains("fails to archive the WAL file " + FILE);
        assertThat(waiting(900, null, false).problem()).contains("has 3 WAL files to archive, the oldest for 15m");
        assertThat(waiting(20, null, false).doubt()).isEmpty();
    }

    @Test
    void aNewPrimarysHistoryFileIsAwaitedAndRefusesNothingAtFirst() {
        assertThat(waiting(2, null, true).doubt()).isPresent();
        assertThat(waiting(2, "00000002.history", true).problem()).isEmpty();
        assertThat(waiting(200, "00000002.history", true).problem()).isPresent();
    }

    private static Archiving waiting(long seconds, String failed, boolean history) {
        return new Archiving(8 * SEGMENT, "00000002", SEGMENT, true, 3, seconds, FILE.substring(8), history, failed);
    }
}
