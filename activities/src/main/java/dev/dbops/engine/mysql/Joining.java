package dev.dbops.engine.mysql;

import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;

/** A member's way into a group that runs, and out of it. */
final class Joining {
    private static final int GROUP_RUNS = 3093;
    private static final int ANOTHER_COMMAND_RUNS = 3663;
    private static final Duration TIME_TO_LEAVE = Duration.ofMinutes(2);

    /** One whose bootstrap flag is on would found a second group instead. */
    private static final String JOIN =
            "SET @go = GET_LOCK('dbops-start', 0) AND NOT @@group_replication_bootstrap_group;" + Client.UNLESS_GO
                    + "START GROUP_REPLICATION;";

    private Joining() {}

    /** Harmless for one that is already on its way in. */
    static void begin(ComponentState state, Client client, Pod pod) {
        client.launch(state, pod, Client.piped(JOIN));
    }

    /** It finishes its open transactions, turns read-only, and the group no longer counts it. */
    static void leave(ComponentState state, Client client, Pod pod) {
        client.run(state, pod, "STOP GROUP_REPLICATION;", TIME_TO_LEAVE).required();
    }

    static boolean busy(Client.Complaint complaint) {
        return complaint.code() == ANOTHER_COMMAND_RUNS;
    }

    static boolean mustHaveLeft(Client.Complaint complaint) {
        return complaint.code() == GROUP_RUNS;
    }
}
