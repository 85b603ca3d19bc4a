package dev.dbops.starter.verbs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Listing;
import dev.dbops.starter.command.NamespacesOption;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.ChangesText;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import dev.dbops.time.Durations;
import dev.dbops.time.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** dbops list. */
@Command(
        description = "Lists who asked for what, why and when, what it changed and how it ended, the newest first.",
        footer = {"", "Example:", "  dbops list pg --phase Failed --since 7d"})
public final class ListCommand extends Verb {
    private static final int MOST = 1000;
    private static final int WIDEST_CELL = 60;

    @Parameters(
            arity = "0..1",
            paramLabel = "CLUSTER",
            description = "Default: all clusters, in all namespaces unless -n is given.")
    private @Nullable String cluster;

    @Mixin
    private NamespacesOption namespace;

    @Option(names = "--phase", paramLabel = "PHASE", description = "One of ${COMPLETION-CANDIDATES}.")
    private @Nullable Phase phase;

    @Option(names = "--since", paramLabel = "TIME", description = "An age such as 12h, or a date such as 2030-01-05.")
    private @Nullable String since;

    @Option(names = "--limit", paramLabel = "N", description = "Operations on a page (default: 50).")
    private int limit = 50;

    @Option(names = "--page", paramLabel = "TOKEN", description = "Goes on from the page that printed the token.")
    private @Nullable String page;

    @Override
    protected Exit run() {
        if (limit < 1 || limit > MOST) {
            throw new Refusal("--limit must be between 1 and " + MOST);
        }
        Optional<String> name = Optional.ofNullable(cluster).map(given -> Names.require("cluster", given));
        Optional<String> within = name.isPresent() ? namespace.resolve(environment()) : namespace.given();
        Optional<Instant> from = Optional.ofNullable(since).map(ListCommand::past);
        Listing.Page found = new Listing(temporal(), within, name, Optional.ofNullable(phase), from).page(limit, page);
        print(found, () -> text(found));
        return Exit.OK;
    }

    private static Instant past(String text) {
        ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
        return text.matches("\\w*")
                ? now.toInstant().minus(Durations.parse(text))
                : Times.parse(text, now.minusDays(1));
    }

    private static String text(Listing.Page page) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of(
                "ID",
                "TYPE",
                "CLUSTER",
                "BY",
                "WHEN",
                "TOOK",
                "PHASE",
                "PROGRESS",
                "APPROVAL",
                "CHANGED",
                "REASON",
                "MESSAGE")));
        page.items().forEach(item -> rows.add(row(item)));
        return (page.items().isEmpty() ? "No operations.\n" : Text.table(rows))
                + (page.next() == null ? "" : "For more, add: --page " + page.next());
    }

    private static List<String> row(OperationStatus item) {
        return List.of(
                item.id(),
                item.type().workflowType(),
                item.namespace() + "/" + item.cluster(),
                item.schedule() != null ? "schedule " + item.schedule() : requireNonNullElse(item.requestedBy(), ""),
                Times.format(item.createdAt()),
                StatusText.took(item.startedAt(), item.finishedAt()),
                item.phase().toString(),
                item.progress(),
                cell(approval(item)),
                cell(ChangesText.of(item)),
                cell(requireNonNullElse(item.reason(), item.undoes() == null ? "" : "undo " + item.undoes())),
                cell(item.phase() == Phase.SUCCEED ? "" : item.message()));
    }

    private static String approval(OperationStatus item) {
        return item.awaitsApproval()
                ? "awaited"
                : item.approvals().stream()
                        .map(approval -> "by " + approval.by())
                        .distinct()
                        .collect(joining(", "));
    }

    private static String cell(String text) {
        return text.length() > WIDEST_CELL ? text.substring(0, WIDEST_CELL - 3) + "..." : text;
    }
}
