package dev.dbops.fleet;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Request;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects clusters by the labels on their workloads or on their operator's Cluster resource.
 *
 * @param namespace the namespace to search, or null for every namespace that the worker serves
 * @param selector a Kubernetes label selector; never empty, so that a mistake cannot select every cluster
 */
public record Selection(@Nullable String namespace, String selector) implements Request {
    private static final int LONGEST = 1000;
    private static final String NAME = "[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    private static final String KEY = "(?:[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?/)?" + NAME;
    private static final Pattern BETWEEN_TERMS = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern TERM = Pattern.compile("! *" + KEY + "|" + KEY + "(?: *(?:==?|!=) *(?:" + NAME
            + ")?| +(?:in|notin) *\\( *" + NAME + "(?: *, *" + NAME + ")* *\\))?");

    public Selection {
        if (namespace != null) {
            Names.requireNamespace(namespace);
        }
        requireSelector(selector);
    }

    public static void requireSelector(@Nullable String selector) {
        if (selector == null || selector.length() > LONGEST || !wellFormed(selector)) {
            throw new Refusal("'" + selector
                    + "' is not a label selector; write it like tier=staging or 'team in (shop,search),!legacy'");
        }
    }

    private static boolean wellFormed(String selector) {
        return Stream.of(BETWEEN_TERMS.split(selector, -1)).map(String::strip).allMatch(TERM.asMatchPredicate());
    }

    @Override
    public String toString() {
        return selector + (namespace == null ? " in all namespaces" : " in namespace " + namespace);
    }
}
