package dev.dbops.starter;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Failures;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.starter.command.Environment;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.Text;
import dev.dbops.temporal.Payloads;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Finds the verb, runs it, and turns whatever went wrong into one line and an exit code. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.setProperty(
                "org.slf4j.simpleLogger.defaultLogLevel", System.getenv("DBOPS_DEBUG") == null ? "off" : "info");
        int code;
        try (EarlyClient temporal = new EarlyClient(options -> {})) {
            code = run(Environment.ofProcess(temporal), args);
        }
        System.exit(code);
    }

    public static int run(Environment environment, String... args) {
        CommandLine root = new CommandLine(CommandSpec.create()
                .name("dbops")
                .mixinStandardHelpOptions(true)
                .version("dbops " + version()));
        root.getCommandSpec()
                .usageMessage()
                .description("Day-2 operations on databases in Kubernetes, as durable Temporal workflows.")
                .footer("", "'dbops VERB --help' has the options and examples of a verb.");
        // Reading every verb's options would cost each command a noticeable part of a second.
        boolean known = args.length > 0 && Verbs.ALL.containsKey(args[0]);
        Verbs.ALL.forEach((name, verb) -> {
            if (!known || name.equals(args[0])) {
                root.addSubcommand(name, verb.get().in(environment));
            }
        });
        if (!known) {
            // The worker's verbs, for the help and the completion script. The launcher runs them.
            ServiceLoader.load(CommandLine.IModelTransformer.class)
                    .forEach(more -> more.transform(root.getCommandSpec()));
            root.addSubcommand(new CompletionCommand());
        }
        boolean json = asksForJson(args);
        if (args.length > 0
                && !args[0].startsWith("-")
                && !root.getSubcommands().containsKey(args[0])) {
            return report(
                    environment, json, noSuchVerb(args[0], root.getSubcommands().keySet()), Exit.REFUSED);
        }
        Verb.configure(root).setOut(environment.out()).setErr(environment.err());
        root.setParameterExceptionHandler((mistake, ignored) -> report(
                environment,
                json,
                mistake.getMessage() + "; see '"
                        + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'",
                Exit.REFUSED));
        root.setExecutionExceptionHandler((failure, command, parsed) -> explain(environment, json, failure));
        int code = root.execute(args.length == 0 ? new String[] {"--help"} : args);
        if (environment.out().checkError()) {
            environment
                    .err()
                    .println(
                            "dbops: cannot write to standard output; 'dbops list' shows any operation that was submitted");
            code = code == Exit.OK.code() ? Exit.FAILED.code() : code;
        }
        return args.length == 0 ? Exit.REFUSED.code() : code;
    }

    private static String noSuchVerb(String word, Set<String> verbs) {
        // The launcher runs the worker's verbs, so they may not be on this class path.
        List<String> all = Stream.concat(verbs.stream(), Stream.of("worker", "dev", "replay"))
                .filter(verb -> !verb.equals(word))
                .toList();
        return "there is no verb '" + word + "'; "
                + Typos.nearest(word, all)
                        .map(verb -> "did you mean '" + verb + "'?")
                        .orElse("see 'dbops --help'");
    }

    private static int explain(Environment environment, boolean json, Exception failure) {
        if (environment.variables().containsKey("DBOPS_DEBUG")) {
            failure.printStackTrace(environment.err());
        }
        Optional<String> unreachable = Unreachable.explain(failure);
        if (unreachable.isPresent()) {
            return report(environment, json, unreachable.get(), Exit.UNREACHABLE);
        }
        return report(
                environment, json, Failures.message(failure), Failures.isRefusal(failure) ? Exit.REFUSED : Exit.FAILED);
    }

    private static int report(Environment environment, boolean json, String message, Exit exit) {
        if (json) {
            environment.out().println(Payloads.json().createObjectNode().put("error", message));
        }
        environment.err().println("dbops: " + Text.plain(message));
        return exit.code();
    }

    /** Read from the words themselves, since the command may be one that does not parse. */
    private static boolean asksForJson(String... args) {
        return Pattern.compile("(?i)(^| )(-o[ =]?|--output[ =])json( |$)")
                .matcher(String.join(" ", args))
                .find();
    }

    private static String version() {
        return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)");
    }
}
