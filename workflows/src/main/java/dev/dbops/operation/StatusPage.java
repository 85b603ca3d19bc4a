package dev.dbops.operation;

import dev.dbops.hold.Approval;
import dev.dbops.time.Times;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Renders an operation's status as Markdown for Temporal's web UI. */
public final class StatusPage {
    /** Matches text that Markdown would alter: a word that contains "--" (group 1), or punctuation that could start markup or a link. */
    private static final Pattern SPECIAL =
            Pattern.compile("(?<![\\w-])([\\w-]*--[\\w-]*)|[\\\\`*_\\[\\]<>!#|~&@]|:(?=/)|(?<=www)\\.");

    private StatusPage() {}

    public static String render(OperationStatus status) {
        StringBuilder page = new StringBuilder(
                "**" + status.phase() + "** " + status.progress() + ": " + escape(status.message()) + "\n\n");
        for (StepStatus step : status.steps()) {
            String message = step.message().isEmpty() ? "" : ": " + escape(step.message());
            page.append("1. **" + (status.dryRun() ? "Planned" : step.status()) + "** " + escape(step.name()) + message
                    + "\n");
        }
        status.warnings().forEach(warning -> page.append("\n**Note** " + escape(warning) + "\n"));
        status.leftovers().forEach(left -> page.append("\n**Not rolled back** " + escape(left) + "\n"));
        for (Approval approval : status.approvals()) {
            String given = approval.of() + ", by " + approval.shownBy() + " at " + Times.format(approval.at());
            page.append("\n**Approved** " + escape(given) + "\n");
        }
        if (status.awaitsApproval() && !status.requesterVerified()) {
            page.append("\nTo approve from here, send the signal `approve` with your name in double quotes.\n");
        }
        if (status.phase().ended()) {
            return page + "\n" + escape(status.conclusion()) + "\n";
        }
        // A terminated workflow cannot update its status in Temporal's web UI, so tell the reader now how to interpret
        // it in that case.
        return page + "\n" + escape(status.whoAndWhy())
                + ". If Temporal shows this run as Terminated, this page is out of date, and the "
                + (status.startedAt() == null ? "database is unchanged.\n" : "state of the database is unknown.\n");
    }

    /** Escapes text so that it cannot become Markdown links or markup. Flags go in code spans, because Temporal's UI turns -- into a dash. */
    public static String escape(String text) {
        return SPECIAL.matcher(text.replaceAll("\\R", " "))
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? "\\" + found.group() : "`" + found.group() + "`"));
    }
}
