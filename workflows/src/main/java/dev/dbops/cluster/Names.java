package dev.dbops.cluster;

import dev.dbops.failure.Refusal;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Validates user-supplied names before they are used in a URL, a label selector or a query. */
public final class Names {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([-A-Za-z0-9_.]{0,251}[A-Za-z0-9])?");
    private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    private Names() {}

    public static String require(String what, @Nullable String name) {
        if (name == null || !NAME.matcher(name).matches()) {
            throw new Refusal(
                    (name == null ? "no " + what + " is named" : "'" + name + "' is not a valid " + what + " name")
                            + "; use letters, digits, '-', '_' and '.', as in pg-main");
        }
        return name;
    }

    public static List<String> requireAll(String what, @Nullable List<String> names) {
        return names == null
                ? List.of()
                : names.stream().map(name -> require(what, name)).distinct().toList();
    }

    public static String requireNamespace(@Nullable String name) {
        if (name == null || !NAMESPACE.matcher(name).matches()) {
            throw new Refusal(
                    "'" + name + "' is not a valid namespace; use lower-case letters, digits and '-', as in team-a");
        }
        return name;
    }

    /** Joins the names with commas for a message, or returns "none" if the list is empty. */
    public static String list(Collection<String> names) {
        return names.isEmpty() ? "none" : String.join(", ", names);
    }
}
