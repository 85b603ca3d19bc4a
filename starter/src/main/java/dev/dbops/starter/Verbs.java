package dev.dbops.starter;

import dev.dbops.starter.command.Verb;
import dev.dbops.starter.managementcenter.ManagementCenterKind;
import dev.dbops.starter.manifest.ApplyCommand;
import dev.dbops.starter.manifest.ManifestKind;
import dev.dbops.starter.manifest.OpsRequestKind;
import dev.dbops.starter.manifest.ValidateCommand;
import dev.dbops.starter.schedule.ScheduleCommand;
import dev.dbops.starter.verbs.ApproveCommand;
import dev.dbops.starter.verbs.BackupCommand;
import dev.dbops.starter.verbs.CancelCommand;
import dev.dbops.starter.verbs.ClustersCommand;
import dev.dbops.starter.verbs.DescribeCommand;
import dev.dbops.starter.verbs.DoctorCommand;
import dev.dbops.starter.verbs.DrainCommand;
import dev.dbops.starter.verbs.ExpandCommand;
import dev.dbops.starter.verbs.ExposeCommand;
import dev.dbops.starter.verbs.FailoverCommand;
import dev.dbops.starter.verbs.FleetCommand;
import dev.dbops.starter.verbs.ListCommand;
import dev.dbops.starter.verbs.MigrateCommand;
import dev.dbops.starter.verbs.RebuildCommand;
import dev.dbops.starter.verbs.ReconfigureCommand;
import dev.dbops.starter.verbs.ResizeCommand;
import dev.dbops.starter.verbs.RestartCommand;
import dev.dbops.starter.verbs.RestoreCommand;
import dev.dbops.starter.verbs.RolloutCommand;
import dev.dbops.starter.verbs.ScaleCommand;
import dev.dbops.starter.verbs.StartCommand;
import dev.dbops.starter.verbs.StatusCommand;
import dev.dbops.starter.verbs.StopCommand;
import dev.dbops.starter.verbs.SwitchoverCommand;
import dev.dbops.starter.verbs.UndoCommand;
import dev.dbops.starter.verbs.UpgradeCommand;
import dev.dbops.starter.verbs.WatchCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** All subcommands ("verbs") of the command line, in the order that the help lists them. */
final class Verbs {
    static final Map<String, Supplier<Verb>> ALL = new LinkedHashMap<>();

    static {
        ALL.put("clusters", ClustersCommand::new);
        ALL.put("describe", DescribeCommand::new);
        ALL.put("switchover", SwitchoverCommand::new);
        ALL.put("failover", FailoverCommand::new);
        ALL.put("stop", StopCommand::new);
        ALL.put("start", StartCommand::new);
        ALL.put("restart", RestartCommand::new);
        ALL.put("rebuild", RebuildCommand::new);
        ALL.put("reconfigure", ReconfigureCommand::new);
        ALL.put("scale", ScaleCommand::new);
        ALL.put("resize", ResizeCommand::new);
        ALL.put("upgrade", UpgradeCommand::new);
        ALL.put("migrate", MigrateCommand::new);
        ALL.put("rollout", RolloutCommand::new);
        ALL.put("expand", ExpandCommand::new);
        ALL.put("expose", ExposeCommand::new);
        ALL.put("backup", BackupCommand::new);
        ALL.put("restore", RestoreCommand::new);
        ALL.put("drain", DrainCommand::new);
        ALL.put("apply", () -> new ApplyCommand(manifestKinds()));
        ALL.put("validate", () -> new ValidateCommand(manifestKinds()));
        ALL.put("list", ListCommand::new);
        ALL.put("status", StatusCommand::new);
        ALL.put("watch", WatchCommand::new);
        ALL.put("cancel", CancelCommand::new);
        ALL.put("doctor", DoctorCommand::new);
        ALL.put("approve", ApproveCommand::new);
        ALL.put("undo", UndoCommand::new);
        ALL.put("fleet", () -> new FleetCommand(ALL));
        ALL.put("schedule", () -> new ScheduleCommand(ALL));
    }

    private Verbs() {}

    private static List<ManifestKind> manifestKinds() {
        return List.of(new OpsRequestKind(), new ManagementCenterKind());
    }
}
