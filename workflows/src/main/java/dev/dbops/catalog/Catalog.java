package dev.dbops.catalog;

import dev.dbops.backup.BackupWorkflowImpl;
import dev.dbops.definition.Descriptor;
import dev.dbops.evacuate.EvacuateWorkflowImpl;
import dev.dbops.expand.ExpandWorkflowImpl;
import dev.dbops.expose.ExposeWorkflowImpl;
import dev.dbops.operation.OperationType;
import dev.dbops.rebuild.RebuildWorkflowImpl;
import dev.dbops.reconfigure.ReconfigureWorkflowImpl;
import dev.dbops.restart.RestartWorkflowImpl;
import dev.dbops.rollout.RolloutWorkflowImpl;
import dev.dbops.scale.ScaleWorkflowImpl;
import dev.dbops.stop.StartWorkflowImpl;
import dev.dbops.stop.StopWorkflowImpl;
import dev.dbops.switchover.SwitchoverWorkflowImpl;
import dev.dbops.template.ResizeWorkflowImpl;
import dev.dbops.template.UpgradeWorkflowImpl;

/** Every operation. The compiler insists on a line here for each {@link OperationType}. */
public final class Catalog {
    private Catalog() {}

    public static Descriptor of(OperationType type) {
        return switch (type) {
            case SWITCHOVER -> SwitchoverWorkflowImpl.DESCRIPTOR;
            case STOP -> StopWorkflowImpl.DESCRIPTOR;
            case START -> StartWorkflowImpl.DESCRIPTOR;
            case RESTART -> RestartWorkflowImpl.DESCRIPTOR;
            case RECONFIGURE -> ReconfigureWorkflowImpl.DESCRIPTOR;
            case SCALE -> ScaleWorkflowImpl.DESCRIPTOR;
            case RESIZE -> ResizeWorkflowImpl.DESCRIPTOR;
            case UPGRADE -> UpgradeWorkflowImpl.DESCRIPTOR;
            case EXPAND -> ExpandWorkflowImpl.DESCRIPTOR;
            case BACKUP -> BackupWorkflowImpl.DESCRIPTOR;
            case ROLLOUT -> RolloutWorkflowImpl.DESCRIPTOR;
            case REBUILD -> RebuildWorkflowImpl.DESCRIPTOR;
            case EVACUATE -> EvacuateWorkflowImpl.DESCRIPTOR;
            case EXPOSE -> ExposeWorkflowImpl.DESCRIPTOR;
        };
    }
}
