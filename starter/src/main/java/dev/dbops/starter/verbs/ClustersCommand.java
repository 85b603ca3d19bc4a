package dev.dbops.starter.verbs;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.inventory.ClustersRequest;
import dev.dbops.inventory.ClustersWorkflow;
import dev.dbops.inventory.Inventory;
import dev.dbops.inventory.Inventory.Item;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.NamespacesOption;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.ClustersText;
import dev.dbops.starter.view.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Lists the database clusters and their health.",
        footer = {"", "Examples:", "  dbops clusters -A", "  dbops clusters -l tier=production --unhealthy"})
public final class ClustersCommand extends Verb {
    @Mixin
    private NamespacesOption namespace;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            order = 21,
            description = "A label selector, as in kubectl, for the workloads or the operator's resources.")
    private @Nullable String selector;

    @Option(
            names = "--unhealthy",
            order = 22,
            description =
                    "Lists only clusters that are unhealthy or could not be read, and exits with 1 if there are any.")
    private boolean unhealthy;

    @Override
    protected Exit run() {
        String within = namespace.resolve(environment()).orElse(null);
        Inventory all = ask(within);
        List<Item> shown = all.items().stream()
                .filter(item -> !unhealthy || item.problem() != null)
                .toList();
        String where = within == null ? "in any namespace" : "in namespace " + within;
        String none = all.items().isEmpty()
                ? "No clusters " + where + (selector == null ? "" : " match " + selector) + "."
                : "No unhealthy cluster among the " + all.items().size() + " " + where + ".";
        print(
                new Inventory(all.server(), shown, all.warnings(), null),
                () -> shown.isEmpty() ? none : ClustersText.table(shown));
        all.warnings().forEach(warning -> environment().err().println("Note: " + Text.plain(warning)));
        return unhealthy && !shown.isEmpty() ? Exit.FAILED : Exit.OK;
    }

    private Inventory ask(@Nullable String within) {
        List<Item> items = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (ClusterRef after = null; ; ) {
            ClustersRequest request = new ClustersRequest(within, selector, after);
            Inventory page = temporal().ask(ClustersWorkflow.TYPE, request, Inventory.class);
            items.addAll(page.items());
            warnings.addAll(page.warnings());
            after = page.next();
            if (after == null) {
                return new Inventory(page.server(), items, warnings, null);
            }
        }
    }
}
