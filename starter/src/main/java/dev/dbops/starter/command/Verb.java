package dev.dbops.starter.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.operation.OperationStatus;
import dev.dbops.reconfigure.Policy;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.client.Fleets;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.view.FleetView;
import dev.dbops.starter.view.ProgressView;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Base class of all subcommands ("verbs"). Provides the Temporal connection, the output format, prompts and progress display. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpAutoWidth = true)
public abstract class Verb implements Callable<Integer> {
    public enum Output {
        TEXT,
        JSON;

        /** Returns the name in lower case, which is how shell completion offers it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            order = 90,
            description = "Output format: text (default) or json.")
    private Output output = Output.TEXT;

    @Option(
            names = "--task-queue",
            paramLabel = "NAME",
            order = 91,
            description =
                    "The worker's Temporal task queue, which selects the Kubernetes cluster (default: DBOPS_TASK_QUEUE, else dbops).")
    private @Nullable String taskQueue;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 92,
            description = "Shows this help.")
    boolean help;

    private @Nullable Environment environment;
    private @Nullable Temporal temporal;
    private @Nullable BufferedReader answers;

    protected abstract Exit run();

    @Override
    public final Integer call() {
        return run().code();
    }

    public Verb in(Environment environment) {
        this.environment = environment;
        return this;
    }

    protected final Environment environment() {
        return requireNonNull(environment);
    }

    protected final Temporal temporal() {
        if (temporal == null) {
            String fallback = environment().variables().getOrDefault("DBOPS_TASK_QUEUE", Connection.DEFAULT_TASK_QUEUE);
            temporal = environment()
                    .connector()
                    .connect(
                            Names.require("task queue", requireNonNullElse(taskQueue, fallback)),
                            environment().user());
        }
        return temporal;
    }

    protected final Operations operations() {
        return new Operations(temporal());
    }

    protected final Fleets fleets() {
        return new Fleets(temporal());
    }

    protected final boolean json() {
        return output == Output.JSON;
    }

    /** Returns the stream for progress and prompts. With -o json that is standard error, so that standard output holds only JSON. */
    protected final PrintWriter notes() {
        return json() ? environment().err() : environment().out();
    }

    /** Prints {@code document} as JSON if -o json was given, and {@code text} otherwise. */
    protected final void print(Object document, Supplier<String> text) {
        String printed = json()
                ? Payloads.json().valueToTree(document).toPrettyString()
                : text.get().stripTrailing();
        if (!printed.isEmpty()) {
            environment().out().println(printed);
        }
    }

    protected final void printError(String message) {
        environment().err().println("dbops: " + Text.plain(message));
    }

    /** Shows an operation's progress until it ends. Ctrl-C stops the display, but the operation keeps running. */
    protected final OperationStatus follow(String id) {
        return follow(id, UnaryOperator.identity());
    }

    /** Shows an operation's progress until it ends, but omits any failure message, which the caller prints on standard error. */
    protected final OperationStatus followSubmitted(String id) {
        return follow(id, StatusText::withoutFailure);
    }

    private OperationStatus follow(String id, UnaryOperator<OperationStatus> shown) {
        ProgressView view = new ProgressView(notes(), environment().terminal());
        OperationStatus status =
                detachable(id, () -> operations().follow(id, each -> view.show(shown.apply(each)), each -> false));
        view.finish(shown.apply(status));
        return status;
    }

    /** Shows the progress and final report of a fleet run or a drain. With {@code detach}, prints only its id. */
    protected final Exit followFleet(String id, boolean detach) {
        if (detach) {
            FleetStatus started = fleets().find(id).orElseThrow();
            print(started, () -> id);
            return started.exit();
        }
        FleetView view = new FleetView(notes(), environment().terminal());
        FleetStatus status = detachable(id, () -> fleets().follow(id, view::show));
        view.finish(status);
        print(status, () -> "");
        return status.exit();
    }

    private <T> T detachable(String id, Supplier<T> following) {
        Thread detach = new Thread(() -> environment()
                .err()
                .println("\nDetached; the operation keeps running. 'dbops watch " + id + "' follows it, 'dbops cancel "
                        + id + "' cancels it."));
        Runtime.getRuntime().addShutdownHook(detach);
        try {
            return following.get();
        } finally {
            Runtime.getRuntime().removeShutdownHook(detach);
        }
    }

    /** Prompts for confirmation, and throws a refusal unless the user agrees. */
    protected final void confirm(String question) {
        notes().print(question + " [y/N] ");
        notes().flush();
        try {
            if (answers == null) {
                answers = new BufferedReader(new InputStreamReader(environment().in(), UTF_8));
            }
            String answer = answers.readLine();
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw new Refusal("not confirmed; nothing was changed");
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Applies the picocli settings that all subcommands share. */
    public static CommandLine configure(CommandLine command) {
        return command.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, text -> convert(text, Durations::parse))
                .registerConverter(ApprovalPoint.class, text -> convert(text, ApprovalPoint::parse))
                .registerConverter(Policy.class, text -> convert(text, Policy::parse));
    }

    private static <T> T convert(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (Refusal invalid) {
            throw new CommandLine.TypeConversionException(invalid.getMessage());
        }
    }

    /**
     * Parses a nested subcommand without running it, such as "restart" in {@code dbops fleet restart}. The first of {@code
     * words} is its name. Refuses any option that is listed in {@code forbidden}.
     */
    protected final Verb parseInnerVerb(
            Map<String, Supplier<Verb>> verbs, List<String> words, Predicate<Verb> allowed, List<String> forbidden) {
        String name = words.get(0);
        Verb verb = verbs.containsKey(name) ? verbs.get(name).get() : null;
        if (verb == null || !allowed.test(verb)) {
            Set<String> choices =
                    Maps.filterValues(verbs, each -> allowed.test(each.get())).keySet();
            throw new Refusal("'" + name + "' is not an operation; choose from " + Names.list(choices));
        }
        try {
            CommandLine.ParseResult given = configure(new CommandLine(verb.in(environment())))
                    .parseArgs(words.stream().skip(1).toArray(String[]::new));
            for (String option : forbidden) {
                if (given.hasMatchedOption(option)) {
                    throw new Refusal(option + " cannot be used on " + name
                            + " when it is nested in another dbops command; remove it");
                }
            }
        } catch (CommandLine.ParameterException mistake) {
            throw new Refusal(mistake.getMessage() + "; see 'dbops " + name + " --help'");
        }
        return verb;
    }
}
