package dev.dbops.platform.kubeblocks;

import dev.dbops.component.ComponentState;
import dev.dbops.steps.Handover;
import java.time.Duration;

/** The way in which a definition says that its primary is moved. */
sealed interface Switchover permits AgentSwitchover, JobSwitchover {
    /** Sets the move going. Whether it happened is judged from the roles. */
    void ask(ComponentState state, Handover handover, String key, Duration limit);
}
