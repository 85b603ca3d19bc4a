package dev.dbops.starter.verbs;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.drain.Drained;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Targets;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.operation.StatusPage;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.command.OptionFlags;
import dev.dbops.starter.command.SubmitFlags;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** dbops drain. */
@Command(
        description = "Cordons a node and moves its databases off it, each primary after a switchover.",
        footer = {"", "Other pods are left to 'kubectl drain'.", "", "Example:", "  dbops drain worker-3 --dry-run"})
public final class DrainCommand extends Verb {
    /** Leaves room for the number that the id of each cluster's operation adds. */
    private static final int LONGEST_ID = 190;

    @Parameters(index = "0", paramLabel = "NODE", description = "The node's name.")
    private String node;

    @Option(names = "--parallel", paramLabel = "N", order = 5, description = "Clusters at a time (default: 1).")
    private int parallel = 1;

    @Mixin
    private SubmitFlags submit;

    @Mixin
    private OptionFlags flags;

    /** The JSON form of a dry run. */
    record Plans(String node, String server, List<OperationStatus> items) {}

    @Override
    protected Exit run() {
        DrainRequest request = new DrainRequest(node, flags.options(), parallel);
        request.validate();
        String id = submit.id().orElseGet(() -> Temporal.newId("drain-" + node));
        if (id.length() > LONGEST_ID) {
            throw new Refusal("a drain's id may have at most " + LONGEST_ID + " characters");
        }
        temporal().requireAhead(request.options().holds().at(), id);
        if (submit.dryRun()) {
            Plans plans = rehearse(request);
            print(plans, () -> text(plans));
            return Exit.OK;
        } else if (submit.id().flatMap(fleets()::find).isEmpty()) {
            introduce(request);
        }
        temporal().startOnce(DrainWorkflow.TYPE, id, request, StatusPage.escape("drain " + node), Map.of());
        if (submit.detach()) {
            FleetStatus status = fleets().find(id).orElseThrow();
            print(status, () -> id);
            return status.exit();
        }
        return followFleet(id);
    }

    private void introduce(DrainRequest request) {
        if (submit.asks(environment())) {
            confirmPlans(request);
            return;
        }
        List<String> clusters =
                survey(request).clusters().stream().map(ClusterRef::toString).toList();
        // With --detach, standard output holds the id alone.
        (submit.detach() ? environment().err() : notes()).println("Databases on " + node + ": " + Names.list(clusters));
    }

    /** A prompt may stay open for long, so the plans are made again once it is answered. */
    private void confirmPlans(DrainRequest request) {
        Plans plans = rehearse(request);
        while (true) {
            Map<String, Optional<PlanKeys>> shown = keys(plans);
            notes().print(text(plans));
            confirm("Go ahead?");
            plans = rehearse(request);
            if (keys(plans).equals(shown)) {
                return;
            }
            notes().println("The node's databases have changed since the plans were shown, and nothing was done.");
        }
    }

    private Map<String, Optional<PlanKeys>> keys(Plans plans) {
        return plans.items().stream()
                .collect(toMap(
                        plan -> plan.namespace() + "/" + plan.cluster(),
                        plan -> operations().planShownBy(plan.id())));
    }

    private Targets survey(DrainRequest request) {
        DrainRequest dry = new DrainRequest(node, request.options().withDryRun(true), parallel);
        return temporal().ask(DrainWorkflow.TYPE, dry, Drained.class).targets();
    }

    private Plans rehearse(DrainRequest request) {
        Targets targets = survey(request);
        return new Plans(
                node,
                targets.server(),
                targets.clusters().stream()
                        .map(cluster -> operations().rehearse(request.operationFor(cluster)))
                        .toList());
    }

    private static String text(Plans plans) {
        return "Plan to cordon " + plans.node() + " on " + plans.server()
                + (plans.items().isEmpty() ? ", which has no database.\n" : ", and then:\n")
                + plans.items().stream()
                        .map(plan -> "\n"
                                + (plan.phase() == Phase.SUCCEED
                                        ? StatusText.plan(plan)
                                        : Text.plain(plan.namespace() + "/" + plan.cluster() + " would be left: "
                                                        + plan.message())
                                                + "\n"))
                        .collect(joining());
    }
}
