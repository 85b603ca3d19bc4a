package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A member that is to be rebuilt, as it was just seen, and the primary that it will copy.
 *
 * @param key the same for every attempt at this rebuild
 */
public record Replica(Site site, Component seen, Pod pod, Pod primary, String key) {
    public String name() {
        return Pods.name(pod);
    }

    /** Whether the database's container runs, and nobody has said that it hangs. */
    public boolean reachable() {
        return Pods.running(pod, seen.database().container()) && !Pods.markedHung(pod);
    }

    /** What the member has for one of the primary's paths or addresses, since it may be unable to say. */
    public String ownFormOf(String primarys) {
        return primarys.replaceAll(
                "(?<![A-Za-z0-9])" + Pattern.quote(Pods.name(primary)) + "(?![A-Za-z0-9])",
                Matcher.quoteReplacement(name()));
    }

    public Workbench workbench() {
        return new Workbench(site, pod, seen.database().container(), key);
    }
}
