package dev.dbops.platform.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.platform.cloudnativepg.Archiving.BackupWal;
import dev.dbops.spi.DataCheck;
import dev.dbops.temporal.Payloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The primary is pg-2, and the backup ends in segment 5 of timeline 1. */
class BackupWalTest {
    private static final JsonNode COMPLETED =
            Payloads.json().valueToTree(Map.of("endLSN", "0/5000100", "endWal", "000000010000000000000005"));

    private final List<String> scripts = new ArrayList<>();
    private String answer = "";
    private final ComponentState state = new ComponentState(
            new Kubernetes(null, (pod, container, command, input, limit) -> {
                scripts.add(command.get(2));
                return new PodShell.Result(answer.isEmpty() ? 2 : 0, answer, "");
            }),
            new ClusterRef("default", "pg"),
            Instances.NAME,
            null,
            ClusterObjectTest.cluster("", "plugins: [{name: barman}]", "").resource(),
            null,
            List.of("pg-2", "pg-1"),
            List.of(ClusterObjectTest.pod("pg-2", "pg:17.2", "primary")),
            Set.of(),
            null,
            null);

    @Test
    void aCompletedBackupWaitsForItsLastSegmentToBeClosedAndArchived() {
        primary(1, 5, false, 0, false);
        assertThat(missing()).isPresent();
        assertThat(scripts).containsOnlyOnce("dbops-switch-wal");

        primary(1, 6, true, 400, false);
        assertThat(missing().orElseThrow()).contains("cannot be restored until its last WAL segment is archived");

        primary(1, 6, false, 0, false);
        assertThat(missing()).isEmpty();
        assertThat(scripts).containsOnlyOnce("dbops-switch-wal");
    }

    @Test
    void failingArchivingRefusesABackupAndFailsOneThatHasCompleted() {
        assertThatThrownBy(new BackupWal(state)::requireArchiving).hasMessageContaining("pg-2 does not respond");

        primary(1, 6, true, 5, true);
        assertThatThrownBy(new BackupWal(state)::requireArchiving)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("pg-2 fails to archive");
        assertThat(missing()).isPresent();

        primary(1, 6, true, 200, true);
        assertThatThrownBy(this::missing).isInstanceOf(PermanentFailure.class);
    }

    @Test
    void afterASwitchoverTheFormerPrimaryMustBeBack() {
        primary(2, 6, false, 0, false);

        assertThat(missing().orElseThrow()).contains("pg-1, which may have WAL to archive");
    }

    @Test
    void archivingMustWorkAtTheEndOnlyIfItDidBefore() {
        Member leader = new Member(
                "pg-2", "1", true, Role.PRIMARY, Health.HEALTHY, null, false, null, false, null, null, null, null);
        Component seen = new Component(Instances.NAME, null, null, List.of(leader));
        DataCheck check = new Archiving.Check(new DataCheck() {
            @Override
            public List<DataPosition> positions(ComponentState where, Component component) {
                return List.of(new DataPosition("pg-2", "7", Map.of()));
            }

            @Override
            public Comparison compare(ComponentState where, Component component, List<DataPosition> recorded) {
                return new Intact();
            }
        });
        primary(1, 6, false, 0, false);
        List<DataPosition> working = check.positions(state, seen);
        assertThat(check.compare(state, seen, working)).isInstanceOf(DataCheck.Intact.class);

        primary(1, 6, true, 5, true);

        assertThat(check.compare(state, seen, working)).isInstanceOf(DataCheck.Unknown.class);
        assertThat(check.compare(state, seen, check.positions(state, seen))).isInstanceOf(DataCheck.Intact.class);
    }

    private Optional<String> missing() {
        return new BackupWal(state).missing("Backup b", COMPLETED).map(Pending::reason);
    }

    private void primary(int timeline, long segment, boolean fifthWaits, int seconds, boolean failed) {
        answer = """
                {"position": %d, "timeline": "%08X", "segmentBytes": 16777216, "enabled": true, "historyWaits": false,
                 "waiting": %d, "waitedSeconds": %d, "firstSegment": %s, "failed": %s}""".formatted(
                        (segment << 24) + 4096,
                        timeline,
                        fifthWaits ? 1 : 0,
                        seconds,
                        fifthWaits ? "\"0000000000000005\"" : "null",
                        failed ? "\"000000010000000000000005\"" : "null");
    }
}
