package dev.dbops.identity;

/**
 * One RBAC permission that a user needs.
 *
 * @param namespace empty for a cluster-scoped resource, or for all namespaces
 * @param name empty for every object of the resource
 */
public record Permission(String verb, String group, String resource, String namespace, String name) {
    public static final String GROUP = "dbops.dev";

    /** Returns a permission on "databases", which exists only in RBAC rules. Its names are those that 'dbops clusters' shows. */
    public static Permission onDatabase(String verb, String namespace, String cluster) {
        return new Permission(verb, GROUP, "databases", namespace, cluster);
    }

    public static Permission onOperations(String verb, String namespace) {
        return new Permission(verb, GROUP, "operations", namespace, "");
    }

    /** Returns the permission as a refusal names it: its verb, the object as kubectl writes it, and the namespace. */
    @Override
    public String toString() {
        return verb + " " + resource + (group.isEmpty() ? "" : "." + group) + (name.isEmpty() ? "" : "/" + name)
                + (namespace.isEmpty() ? " cluster-wide" : " in namespace " + namespace);
    }
}
