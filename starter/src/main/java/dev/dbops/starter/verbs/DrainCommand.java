package dev.dbops.starter.verbs;

import com.google.common.collect.Lists;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.drain.Drained;
import dev.dbops.fleet.Targets;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.operation.StatusPage;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.OptionFlags;
import dev.dbops.starter.command.SubmitFlags;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Cordons a node and moves its database pods to other nodes, switching over first if one is a primary.",
        footer = {
            "",
            "Other pods are not evicted; run 'kubectl drain' afterwards.",
            "",
            "Example:",
            "  dbops drain worker-3 --dry-run"
        })
public final class DrainCommand extends Verb {

    @Parameters(index = "0", paramLabel = "NODE", description = "The node's name.")
    private String node;

    @Option(
            names = "--parallel",
            paramLabel = "N",
            order = 5,
            description = "How many clusters to move at once (default: 1).")
    private int parallel = 1;

    @Mixin
    private SubmitFlags submit;

    @Mixin
    private OptionFlags flags;

    /** The output of --dry-run -o json. */
    record Plans(String node, String server, List<OperationStatus> items) {}

    @Override
    protected Exit run() {
        DrainRequest request = new DrainRequest(node, flags.options(), parallel);
        request.validate();
        String id = submit.fleetId("drain-" + node, "a drain");
        temporal().requireAhead(request.options().holds().at(), id);
        if (submit.dryRun()) {
            Plans plans = plan(request);
            print(plans, () -> text(plans));
            return Exit.OK;
        }
        boolean isNew = submit.id().flatMap(fleets()::find).isEmpty();
        if (isNew && submit.asks(environment())) {
            confirmPlans(request);
        } else if (isNew) {
            String clusters = Names.list(Lists.transform(survey(request).clusters(), ClusterRef::toString));
            // With --detach, print to standard error, so that standard output holds only the id.
            (submit.detach() ? environment().err() : notes()).println("Databases on " + node + ": " + clusters);
        }
        temporal().startOnce(DrainWorkflow.TYPE, id, request, StatusPage.escape("drain " + node), Map.of());
        return followFleet(id, submit.detach());
    }

    /** Asks the user to confirm the plans. The prompt may stay open for a long time, so this plans again afterwards, and asks again if they changed. */
    private void confirmPlans(DrainRequest request) {
        Plans plans = plan(request);
        while (true) {
            Map<String, Optional<PlanKeys>> shown = keys(plans);
            notes().print(text(plans));
            confirm("Go ahead?");
            plans = plan(request);
            if (keys(plans).equals(shown)) {
                return;
            }
            notes().println("The node's databases have changed since the plans were shown, and nothing was done.");
        }
    }

    private Map<String, Optional<PlanKeys>> keys(Plans plans) {
        Map<String, Optional<PlanKeys>> keys = new HashMap<>();
        for (OperationStatus plan : plans.items()) {
            keys.put(plan.namespace() + "/" + plan.cluster(), operations().planShownBy(plan.id()));
        }
        return keys;
    }

    private Targets survey(DrainRequest request) {
        DrainRequest dry = new DrainRequest(node, request.options().withDryRun(true), parallel);
        return temporal().ask(DrainWorkflow.TYPE, dry, Drained.class).targets();
    }

    private Plans plan(DrainRequest request) {
        Targets targets = survey(request);
        List<OperationStatus> plans = new ArrayList<>();
        for (ClusterRef cluster : targets.clusters()) {
            plans.add(operations().dryRun(request.operationFor(cluster)));
        }
        return new Plans(node, targets.server(), plans);
    }

    private static String text(Plans plans) {
        StringBuilder text = new StringBuilder("Plan to cordon " + plans.node() + " on " + plans.server());
        text.append(plans.items().isEmpty() ? ", which has no database.\n" : ", and then:\n");
        for (OperationStatus plan : plans.items()) {
            String refusal = plan.namespace() + "/" + plan.cluster() + " would stay on the node: " + plan.message();
            text.append('\n')
                    .append(plan.phase() == Phase.SUCCEED ? StatusText.plan(plan) : Text.plain(refusal) + "\n");
        }
        return text.toString();
    }
}
