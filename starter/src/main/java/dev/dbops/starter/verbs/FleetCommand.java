package dev.dbops.starter.verbs;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.FleetPolicy;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.Selection;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.FleetPlan;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.command.NamespacesOption;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.starter.command.SubmitFlags;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.FleetPlanText;
import dev.dbops.starter.view.FleetView;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;

@Command(
        description = "Runs an operation on every cluster that matches a label selector.",
        footer = {
            "",
            "The operation's own options, such as --replicas or --window, apply to each cluster.",
            "",
            "Example:",
            "  dbops fleet restart -l tier=staging -A --canary 1 --soak 2m --parallel 5"
        })
public final class FleetCommand extends Verb {

    private static final int REPORT_EVERY = 50;

    @Parameters(index = "0", paramLabel = "OPERATION", description = "The operation's verb, such as restart.")
    private String operation;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            required = true,
            order = 1,
            description = "A label selector, as in kubectl, for the workloads or the operator's resources.")
    private String selector = "";

    @Option(
            names = "--canary",
            paramLabel = "N",
            order = 3,
            description =
                    "How many clusters go first. The run halts if any of them fails (default: 1 with --soak, else 0).")
    private @Nullable Integer canary;

    @Option(
            names = "--soak",
            paramLabel = "TIME",
            order = 4,
            description =
                    "How long to wait after the canaries, before checking their health again and continuing (default: 0s).")
    private Duration soak = Duration.ZERO;

    @Option(
            names = "--parallel",
            paramLabel = "N",
            order = 5,
            description = "How many clusters to run at once (default: 1).")
    private int parallel = 1;

    @Option(
            names = "--max-failures",
            paramLabel = "N",
            order = 6,
            description = "Halts when more than N clusters have failed or been cancelled (default: 0).")
    private int maxFailures;

    @Mixin
    private NamespacesOption namespace;

    @Mixin
    private SubmitFlags submit;

    @Unmatched
    private List<String> operationArguments = new ArrayList<>();

    private final Map<String, Supplier<Verb>> verbs;

    public FleetCommand(Map<String, Supplier<Verb>> verbs) {
        this.verbs = verbs;
    }

    public FleetRequest request() {
        List<String> words = new ArrayList<>(List.of(operation, "each", "--namespace=each"));
        words.addAll(operationArguments);
        var verb = (OperationCommand) parseInnerVerb(verbs, words, OperationCommand.class::isInstance, List.of());
        return new FleetRequest(
                new Selection(namespace.resolve(environment()).orElse(null), selector),
                verb.request(),
                new FleetPolicy(requireNonNullElse(canary, soak.isZero() ? 0 : 1), parallel, maxFailures, soak));
    }

    @Override
    protected Exit run() {
        FleetRequest request = request();
        request.validate();
        String id = submit.fleetId("fleet-" + operation, "a fleet run");
        temporal().requireAhead(request.operation().options().holds().at(), id);
        Optional<Checkpoint> earlier =
                submit.dryRun() ? Optional.empty() : submit.id().flatMap(fleets()::checkpoint);
        Checkpoint from = earlier.orElseGet(() -> fleets().survey(request));
        FleetStatus untouched = FleetStatus.of(id, request, from, from.tally(), Map.of());
        String targets = FleetView.targets(untouched, request.pace());
        // With --detach, print to standard error, so that standard output holds only the id.
        PrintWriter progress = submit.detach() ? environment().err() : notes();
        if (earlier.isEmpty() && (submit.dryRun() || submit.asks(environment()))) {
            FleetPlan plan = plan(request, from.targets().clusters());
            String text = targets + "\n" + FleetPlanText.of(plan);
            if (submit.dryRun() || plan.halts(request.pace())) {
                print(plan.document(untouched), () -> text);
                if (plan.exit() != Exit.OK) {
                    printError(plan.message());
                }
                return plan.exit();
            }
            progress.println(text.stripTrailing());
            confirm("Go ahead?");
            from = from.confirming(plan.keysShown(operations()));
        } else if (earlier.isEmpty()) {
            progress.println(targets.stripTrailing());
        }
        fleets().submit(request, from, id);
        return followFleet(id, submit.detach());
    }

    private FleetPlan plan(FleetRequest request, List<ClusterRef> clusters) {
        return FleetPlan.of(operations(), request, clusters, planned -> {
            if (planned % REPORT_EVERY == 0) {
                environment().err().println("Planned " + planned + " of " + clusters.size() + " clusters");
            }
        });
    }
}
