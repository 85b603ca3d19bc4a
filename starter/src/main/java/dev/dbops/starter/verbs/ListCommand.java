package dev.dbops.starter.verbs;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.Exit;
import dev.dbops.starter.NamespaceOption;
import dev.dbops.starter.Verb;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** dbops list. */
@Command(
        description = "Lists operations, the newest first.",
        footer = {"", "Example:", "  dbops list pg"})
public final class ListCommand extends Verb {
    @Parameters(
            arity = "0..1",
            paramLabel = "CLUSTER",
            description = "Default: all clusters, in all namespaces unless -n is given.")
    private @Nullable String cluster;

    @Mixin
    private NamespaceOption namespace;

    record Listing(List<OperationStatus> items) {}

    @Override
    protected Exit run() {
        Optional<String> name = Optional.ofNullable(cluster).map(given -> Names.require("cluster", given));
        List<OperationStatus> items = operations()
                .list(name.isPresent() ? Optional.of(namespace.resolve(environment())) : namespace.given(), name, 50);
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("ID", "TYPE", "CLUSTER", "PHASE", "PROGRESS", "TOOK")));
        items.forEach(item -> rows.add(List.of(
                item.id(),
                item.type().workflowType(),
                item.namespace() + "/" + item.cluster(),
                item.phase().toString(),
                item.progress(),
                StatusText.took(item.startedAt(), item.finishedAt()))));
        print(new Listing(items), () -> items.isEmpty() ? "No operations." : Text.table(rows));
        return Exit.OK;
    }
}
