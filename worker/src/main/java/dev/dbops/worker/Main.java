package dev.dbops.worker;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The verbs that run a worker. */
@Command(
        name = "dbops",
        subcommands = {WorkerCommand.class, DevCommand.class})
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("dbops: " + Faults.describe(failure));
                    if (System.getenv("DBOPS_DEBUG") != null) {
                        failure.printStackTrace(command.getErr());
                    }
                    return failure instanceof Refusal ? 2 : 1;
                })
                .execute(args));
    }
}
