package dev.dbops.starter.verbs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.User;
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
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Lists operations, newest first: who requested each, why, what it changed and how it ended.",
        footer = {"", "Example:", "  dbops list pg --phase Failed --since 7d"})
public final class ListCommand extends Verb {
    private static final int MAX_LIMIT = 1000;
    private static final int MAX_CELL_WIDTH = 60;

    @Parameters(
            arity = "0..1",
            paramLabel = "CLUSTER",
            description =
                    "Only this cluster's operations (default: all clusters, in all namespaces unless -n is given).")
    private @Nullable String cluster;

    @Mixin
    private NamespacesOption namespace;

    @Option(names = "--phase", paramLabel = "PHASE", description = "Only this phase: ${COMPLETION-CANDIDATES}.")
    private @Nullable Phase phase;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Only operations newer than an age such as 12h, or a date such as 2030-01-05.")
    private @Nullable String since;

    @Option(names = "--limit", paramLabel = "N", description = "Operations per page, up to 1000 (default: 50).")
    private int limit = 50;

    @Option(
            names = "--page",
            paramLabel = "TOKEN",
            description = "Shows the next page. Each page prints the next token.")
    private @Nullable String page;

    @Override
    protected Exit run() {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new Refusal("--limit must be between 1 and " + MAX_LIMIT);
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
        String headings = "ID,TYPE,CLUSTER,BY,WHEN,TOOK,PHASE,PROGRESS,APPROVAL,OVERRIDES,CHANGED,REASON,MESSAGE";
        return (page.items().isEmpty() ? "No operations.\n" : Text.table(headings, page.items(), ListCommand::row))
                + (page.next() == null ? "" : "For more, add: --page " + page.next());
    }

    private static List<String> row(OperationStatus item) {
        return List.of(
                item.id(),
                item.type().workflowType(),
                item.namespace() + "/" + item.cluster(),
                requester(item),
                Times.format(item.createdAt()),
                StatusText.took(item.startedAt(), item.finishedAt()),
                item.phase().toString(),
                item.progress(),
                approval(item),
                String.join(", ", item.overrides()),
                cell(ChangesText.of(item)),
                cell(requireNonNullElse(item.reason(), item.undoes() == null ? "" : "undo " + item.undoes())),
                cell(item.phase() == Phase.SUCCEED ? "" : item.message()));
    }

    private static String requester(OperationStatus item) {
        String name = item.requestedBy() == null ? "" : User.shown(item.requestedBy(), item.requesterVerified());
        return item.schedule() == null ? name : "schedule " + item.schedule() + (name.isEmpty() ? "" : " of " + name);
    }

    private static String approval(OperationStatus item) {
        return item.awaitsApproval()
                ? "awaited"
                : item.approvals().stream()
                        .map(approval -> "by " + approval.shownBy())
                        .distinct()
                        .collect(joining(", "));
    }

    private static String cell(String text) {
        return text.length() > MAX_CELL_WIDTH ? text.substring(0, MAX_CELL_WIDTH - 3) + "..." : text;
    }
}
