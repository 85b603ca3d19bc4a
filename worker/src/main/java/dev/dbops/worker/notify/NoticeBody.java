package dev.dbops.worker.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.dbops.hold.Hold;
import dev.dbops.operation.OperationStatus;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Times;
import java.util.ArrayList;
import java.util.List;

/** Builds a notification in the format of Slack's incoming webhooks. */
final class NoticeBody {
    private static final int LONGEST_TEXT = 2500;

    private NoticeBody() {}

    /** Slack shows "text", and ignores unknown fields. */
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
                + (status.server() == null ? "" : " on " + status.server());
        Hold hold = status.hold();
        lines.add(quoted(
                hold == null
                        ? subject + ": " + (status.refused() ? "Refused" : status.phase()) + ": " + status.message()
                        : subject + " is waiting for " + hold.awaited() + ", until " + Times.format(hold.until())));
        lines.add(quoted(status.phase().ended() ? status.conclusion() : status.whoAndWhy()));
        status.leftovers().forEach(leftover -> lines.add(quoted("Not rolled back: " + leftover)));
        lines.add(escaped(
                (hold == null ? "See: dbops status " : "To approve: dbops approve ") + shellQuoted(status.id())));
        return String.join("\n", lines);
    }

    /** Quotes the id for a shell: people paste the command, and other programs choose their own ids. */
    private static String shellQuoted(String text) {
        return text.matches("[-\\w.:/+=]+")
                ? text
                : "'" + text.replace("'", "'\\''").replace("@", "@''") + "'";
    }

    /** Breaks up @channel, for which some Slack-compatible servers would notify everyone. */
    private static String quoted(String text) {
        return escaped(Ascii.truncate(text, LONGEST_TEXT, "")).replaceAll("(?<!\\w)@", "@\u200b");
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
