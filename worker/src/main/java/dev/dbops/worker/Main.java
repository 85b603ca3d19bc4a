package dev.dbops.worker;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point for the subcommands {@code dbops worker}, {@code dbops dev} and {@code dbops replay}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // Without this, each response of the JDK's HTTP server waits 40 ms for a delayed TCP acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        CommandSpec root = new WorkerVerbs().transform(CommandSpec.create().name("dbops"));
        int code = new CommandLine(root)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, ignored) -> {
                    CommandLine command = mistake.getCommandLine();
                    String verb = command.getCommandSpec().qualifiedName();
                    command.getErr().println("dbops: " + mistake.getMessage() + "; see '" + verb + " --help'");
                    return 2;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("dbops: " + Faults.describe(failure));
                    if (System.getenv("DBOPS_DEBUG") != null) {
                        failure.printStackTrace(command.getErr());
                    }
                    return failure instanceof Refusal ? 2 : 1;
                })
                .execute(args);
        if (System.out.checkError()) {
            System.err.println("dbops: cannot write to standard output");
            code = Math.max(code, 1);
        }
        System.exit(code);
    }
}
