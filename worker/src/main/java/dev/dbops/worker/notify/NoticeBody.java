package dev.dbops.worker.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.hold.Hold;
import dev.dbops.operation.OperationStatus;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A notice in the form of Slack's incoming webhooks. */
final class NoticeBody {
    private static final int LONGEST_TEXT = 2500;

    private NoticeBody() {}

    /** Slack reads "text", and passes over the fields that it does not know. */
    static String of(String event, OperationStatus status) {
        ObjectNode body = Payloads.json()
                .createObjectNode()
                .put("text", text(status))
                .put("mrkdwn", false)
                .put("unfurl_links", false)
                .put("event", event);
        return body.set("status", Payloads.json().valueToTree(status)).toString();
    }

    private static String text(OperationStatus status) {
        List<String> lines = new ArrayList<>();
        String subject = status.type().verb() + " " + status.namespace() + "/" + status.cluster()
                + phrase(" on ", status.server());
        Hold hold = status.hold();
        lines.add(quoted(
                hold == null
                        ? subject + ": " + (status.refused() ? "Refused" : status.phase()) + ": " + status.message()
                        : subject + " is waiting for " + hold.awaited() + ", until " + Times.format(hold.until())));
        if (status.requestedBy() != null || status.reason() != null) {
            lines.add(quoted("Asked for" + phrase(" by ", status.requestedBy()) + phrase(": ", status.reason())));
        }
        status.leftovers().forEach(leftover -> lines.add(quoted("Not put back: " + leftover)));
        lines.add(escaped((hold == null ? "See: dbops status " : "To approve: dbops approve ") + word(status.id())));
        return String.join("\n", lines);
    }

    private static String phrase(String opening, @Nullable String value) {
        return value == null ? "" : opening + value;
    }

    /** People paste the command into a shell, and other programs choose their own ids. */
    private static String word(String text) {
        return text.matches("[-\\w.:/+=]+")
                ? text
                : "'" + text.replace("'", "'\\''").replace("@", "@''") + "'";
    }

    /** Other chat servers that take Slack's form would call everyone for a bare @channel. */
    private static String quoted(String text) {
        return escaped(text.substring(0, Math.min(text.length(), LONGEST_TEXT))).replaceAll("(?<!\\w)@", "@\u200b");
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
