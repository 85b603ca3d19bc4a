package dev.dbops.catalog;

import dev.dbops.backup.BackupWorkflowImpl;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.evacuate.EvacuateWorkflowImpl;
import dev.dbops.expand.ExpandWorkflowImpl;
import dev.dbops.expose.ExposeWorkflowImpl;
import dev.dbops.failover.FailoverWorkflowImpl;
import dev.dbops.migrate.MigrateWorkflowImpl;
import dev.dbops.operation.OperationType;
import dev.dbops.rebuild.RebuildWorkflowImpl;
import dev.dbops.reconfigure.ReconfigureWorkflowImpl;
import dev.dbops.restart.RestartWorkflowImpl;
import dev.dbops.restore.RestoreWorkflowImpl;
import dev.dbops.rollout.RolloutWorkflowImpl;
import dev.dbops.scale.ScaleWorkflowImpl;
import dev.dbops.stop.StartWorkflowImpl;
import dev.dbops.stop.StopWorkflowImpl;
import dev.dbops.switchover.SwitchoverWorkflowImpl;
import dev.dbops.template.ResizeWorkflowImpl;
import dev.dbops.template.UpgradeWorkflowImpl;

/** Maps each {@link OperationType} to its definition. The switch has no default, so that a missing operation is a compile error. */
public final class Catalog {
    private Catalog() {}

    public static OperationDefinition of(OperationType type) {
        return switch (type) {
            case SWITCHOVER -> SwitchoverWorkflowImpl.DEFINITION;
            case FAILOVER -> FailoverWorkflowImpl.DEFINITION;
            case STOP -> StopWorkflowImpl.DEFINITION;
            case START -> StartWorkflowImpl.DEFINITION;
            case RESTART -> RestartWorkflowImpl.DEFINITION;
            case RECONFIGURE -> ReconfigureWorkflowImpl.DEFINITION;
            case SCALE -> ScaleWorkflowImpl.DEFINITION;
            case RESIZE -> ResizeWorkflowImpl.DEFINITION;
            case UPGRADE -> UpgradeWorkflowImpl.DEFINITION;
            case EXPAND -> ExpandWorkflowImpl.DEFINITION;
            case BACKUP -> BackupWorkflowImpl.DEFINITION;
            case RESTORE -> RestoreWorkflowImpl.DEFINITION;
            case ROLLOUT -> RolloutWorkflowImpl.DEFINITION;
            case REBUILD -> RebuildWorkflowImpl.DEFINITION;
            case EVACUATE -> EvacuateWorkflowImpl.DEFINITION;
            case EXPOSE -> ExposeWorkflowImpl.DEFINITION;
            case MIGRATE -> MigrateWorkflowImpl.DEFINITION;
        };
    }
}
