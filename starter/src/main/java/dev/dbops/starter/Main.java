package dev.dbops.starter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Failures;
import dev.dbops.failure.Spelling;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Unreachable;
import dev.dbops.starter.command.Environment;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.Text;
import dev.dbops.temporal.Payloads;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The command line's entry point. Runs the subcommand ("verb"), and turns any failure into a one-line message and an exit code. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.setProperty(
                "org.slf4j.simpleLogger.defaultLogLevel", System.getenv("DBOPS_DEBUG") == null ? "off" : "info");
        int code;
        try (Connections connections = new Connections(System.getenv())) {
            code = run(environment(connections), args);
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
                .footer("", "Run 'dbops VERB --help' for a verb's options and examples.");
        // Register only the requested subcommand, because picocli is slow to read the options of all of them.
        boolean known = args.length > 0 && Verbs.ALL.containsKey(args[0]);
        Verbs.ALL.forEach((name, verb) -> {
            if (!known || name.equals(args[0])) {
                root.addSubcommand(name, verb.get().in(environment));
            }
        });
        if (!known) {
            // Add the worker module's subcommands, such as "worker" and "dev", only for help and shell completion. The
            // launcher script runs them.
            ServiceLoader.load(CommandLine.IModelTransformer.class)
                    .forEach(more -> more.transform(root.getCommandSpec()));
            root.addSubcommand(new CompletionCommand());
        }
        boolean json = asksForJson(args);
        Set<String> verbs = root.getSubcommands().keySet();
        if (args.length > 0 && !args[0].startsWith("-") && !verbs.contains(args[0])) {
            return report(environment, json, noSuchVerb(args[0], verbs), Exit.REFUSED);
        }
        Verb.configure(root).setOut(environment.out()).setErr(environment.err());
        root.setParameterExceptionHandler((mistake, ignored) -> {
            String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
            return report(environment, json, mistake.getMessage() + "; see '" + command + " --help'", Exit.REFUSED);
        });
        root.setExecutionExceptionHandler((failure, command, parsed) -> explain(environment, json, failure));
        int code = root.execute(args.length == 0 ? new String[] {"--help"} : args);
        if (environment.out().checkError()) {
            String message = "cannot write to standard output; 'dbops list' shows any operation that was submitted";
            environment.err().println("dbops: " + message);
            code = code == Exit.OK.code() ? Exit.FAILED.code() : code;
        }
        return args.length == 0 ? Exit.REFUSED.code() : code;
    }

    // The launcher scripts configure the JVM so that System.console() returns null when there is no terminal.
    @SuppressWarnings("SystemConsoleNull")
    private static Environment environment(Connections connections) {
        PrintWriter out = new PrintWriter(System.out, true, UTF_8);
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        return new Environment(System.in, out, err, System.console() != null, System.getenv(), connections);
    }

    private static String noSuchVerb(String word, Set<String> verbs) {
        // Suggest the worker module's subcommands too, although that module may not be on the class path.
        Set<String> all = new HashSet<>(verbs);
        all.addAll(List.of("worker", "dev", "replay"));
        all.remove(word);
        List<String> completions = all.stream()
                .filter(verb -> verb.startsWith(word.toLowerCase(Locale.ROOT)))
                .toList();
        Optional<String> meant = completions.size() == 1
                ? Optional.of(completions.get(0))
                : Spelling.nearest(word, all, word.length() > 4 ? 2 : 1);
        return "there is no verb '" + word + "'; "
                + meant.map(verb -> "did you mean '" + verb + "'?").orElse("see 'dbops --help'");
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

    /** Looks for -o json in the unparsed arguments, so that even a parse error can be reported as JSON. */
    private static boolean asksForJson(String... args) {
        return Pattern.compile("(?i)(^| )(-o[ =]?|--output[ =])json( |$)")
                .matcher(String.join(" ", args))
                .find();
    }

    private static String version() {
        return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)");
    }
}
