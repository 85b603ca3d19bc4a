package dev.dbops.starter.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.client.Fleets;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.view.FleetView;
import dev.dbops.starter.view.LiveView;
import dev.dbops.starter.view.PlainView;
import dev.dbops.starter.view.ProgressView;
import dev.dbops.starter.view.StatusText;
import dev.dbops.temporal.Connection;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What all verbs share: the way to Temporal, and the form of their output. */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpAutoWidth = true)
public abstract class Verb implements Callable<Integer> {
    /** The forms of output. */
    public enum Output {
        TEXT,
        JSON;

        /** As completion offers it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORM",
            order = 90,
            description = "text (default) or json.")
    private Output output = Output.TEXT;

    @Option(
            names = "--task-queue",
            paramLabel = "NAME",
            order = 91,
            description = "Picks the worker (default: DBOPS_TASK_QUEUE, else dbops).")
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
            temporal = new Temporal(
                    environment().temporal().get(),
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

    /** Where words for people go: with -o json, standard output holds the document alone. */
    protected final PrintWriter notes() {
        return json() ? environment().err() : environment().out();
    }

    /** Prints the result, as the document or as the text. */
    protected final void print(Object document, Supplier<String> text) {
        String printed = json()
                ? Payloads.json().valueToTree(document).toPrettyString()
                : text.get().stripTrailing();
        if (!printed.isEmpty()) {
            environment().out().println(printed);
        }
    }

    /** Shows an operation's progress until it ends. Ctrl-C only detaches. */
    protected final OperationStatus follow(String id) {
        return follow(id, UnaryOperator.identity());
    }

    /** The same for a verb that itself prints a refusal or a failure, on standard error. */
    protected final OperationStatus followOwn(String id) {
        return follow(id, StatusText::withoutFailure);
    }

    private OperationStatus follow(String id, UnaryOperator<OperationStatus> shown) {
        ProgressView view = environment().terminal() ? new LiveView(notes()) : new PlainView(notes());
        OperationStatus status =
                detachable(id, () -> operations().follow(id, each -> view.show(shown.apply(each)), each -> false));
        view.finish(shown.apply(status));
        return status;
    }

    /** The same for a fleet run, which ends with its report. */
    protected final Exit followFleet(String id) {
        FleetView view = new FleetView(notes(), environment().terminal());
        FleetStatus status = detachable(id, () -> fleets().follow(id, view::show));
        view.finish(status);
        print(status, () -> "");
        return status.exit();
    }

    private <T> T detachable(String id, Supplier<T> following) {
        Thread detach = new Thread(() -> environment()
                .err()
                .println("\nDetached; the operation goes on. 'dbops watch " + id + "' follows it, 'dbops cancel " + id
                        + "' cancels it."));
        Runtime.getRuntime().addShutdownHook(detach);
        try {
            return following.get();
        } finally {
            Runtime.getRuntime().removeShutdownHook(detach);
        }
    }

    /** Asks the person at the terminal, and refuses unless they agree. */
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

    /** How every verb's words are read. */
    public static CommandLine configure(CommandLine command) {
        return command.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Verb::duration);
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (Refusal invalid) {
            throw new CommandLine.TypeConversionException(invalid.getMessage());
        }
    }
}
