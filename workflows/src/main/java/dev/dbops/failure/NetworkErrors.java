package dev.dbops.failure;

import static java.util.Objects.requireNonNullElse;

import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.util.List;
import java.util.regex.Pattern;

/** Turns a network exception into a short reason, such as "timed out", that is the same for every client library. */
public final class NetworkErrors {
    private static final Pattern SLOW = Pattern.compile("(?i)timed? ?out|milliseconds|deadline.exceeded");

    private NetworkErrors() {}

    public static String explain(Throwable failure) {
        List<Throwable> causes = Failures.causes(failure).toList();
        Throwable root = causes.get(causes.size() - 1);
        if (root instanceof UnknownHostException || root instanceof UnresolvedAddressException) {
            return "its name does not resolve";
        } else if (SLOW.matcher(root.toString()).find()) {
            return "timed out";
        }
        boolean refused = causes.stream().anyMatch(ConnectException.class::isInstance);
        return requireNonNullElse(root.getMessage(), refused ? "Connection refused" : "the connection was lost");
    }
}
