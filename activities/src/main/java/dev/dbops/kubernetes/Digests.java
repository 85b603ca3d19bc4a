package dev.dbops.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Locale;

/** Hashes text, and derives valid Kubernetes names from any text. */
public final class Digests {
    private Digests() {}

    public static String sha256(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }

    /** Returns the text if it is a valid DNS label, and otherwise a sanitised prefix of the text followed by a hash. */
    public static String dnsLabel(String text) {
        if (text.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            return text;
        }
        String kept =
                text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-", "");
        return kept.substring(0, Math.min(kept.length(), 50))
                + (kept.isEmpty() ? "" : "-")
                + sha256(text).substring(0, 10);
    }
}
