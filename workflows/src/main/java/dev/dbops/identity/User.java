package dev.dbops.identity;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A user as the Kubernetes API server authenticated them, with everything that an authorizer may decide by. */
public record User(String name, @Nullable String uid, List<String> groups, Map<String, List<String>> extra) {
    public static User named(String name) {
        return new User(name, null, List.of(), Map.of());
    }

    /** Returns a name as people are shown it, marked if it is only what a Temporal client claimed. */
    public static String shown(String name, boolean verified) {
        return verified ? name : name + " (unverified)";
    }
}
