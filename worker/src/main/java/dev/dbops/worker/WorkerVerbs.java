package dev.dbops.worker;

import dev.dbops.worker.replay.ReplayCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Adds the worker, dev and replay subcommands. The CLI loads this class through ServiceLoader, so that 'dbops --help' lists them too. */
public final class WorkerVerbs implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec root) {
        for (Object command : List.of(new WorkerCommand(), new DevCommand(), new ReplayCommand())) {
            CommandSpec verb = CommandSpec.forAnnotatedObject(command)
                    .addOption(OptionSpec.builder("-h", "--help")
                            .usageHelp(true)
                            .description("Shows this help.")
                            .build());
            root.addSubcommand(verb.name(), verb);
        }
        return root;
    }
}
