package dev.dbops.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.sandbox.cluster.Manifests;
import java.io.PrintWriter;
import java.util.List;

/** The {@code dbops demo} command. */
public final class Main {
    private static final List<String> COMMANDS = List.of(
            "describe shop",
            "switchover shop",
            "reconfigure shop --set cache_size=128",
            "stop shop",
            "start shop",
            "describe shop");
    private static final String INTRODUCTION = """
            This is a simulation. The command line, the workflows and the activities are the real ones, but Temporal is
            embedded, and Kubernetes and its three-member database "shop" are simulated. Nothing outside this process is touched.
            """;
    private static final String NEXT_STEPS = """

            That was a simulation. To use a real cluster, the one in your kubeconfig:

              ./dbops dev                            runs a local Temporal (needs the temporal CLI) and a worker
              ./dbops describe CLUSTER               in another terminal; it changes nothing
              ./dbops switchover CLUSTER --dry-run   prints the plan and changes nothing
            """;

    private Main() {}

    public static void main(String[] args) {
        if (System.getenv("DBOPS_DEBUG") == null) {
            System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
            System.setProperty("org.slf4j.simpleLogger.log.io.temporal", "error");
        }
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        if (args.length > 1) {
            boolean help = List.of("-h", "--help").contains(args[1]);
            (help ? System.out : System.err)
                    .println("Usage: dbops demo\nRuns four operations on a simulated cluster. It takes no options.");
            System.exit(help ? 0 : 2);
        }
        Sandbox sandbox = new Sandbox();
        int exit = demonstrate(sandbox, out);
        out.flush();
        System.exit(exit); // nothing in the sandbox outlives the process, so there is no need to wait for it to close
    }

    /** Runs the demo's commands, stops at the first that fails, and returns the last exit code. */
    static int demonstrate(Sandbox sandbox, PrintWriter out) {
        out.print(INTRODUCTION);
        sandbox.kubernetes().namespace("default").create(Manifests.cluster("shop", 3));
        for (String command : COMMANDS) {
            out.println("\n$ dbops " + command);
            int exit = sandbox.run(null, out, out, command.split(" "));
            if (exit != 0) {
                return exit;
            }
        }
        out.print(NEXT_STEPS);
        return 0;
    }
}
