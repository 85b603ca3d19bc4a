package dev.dbops.operation;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.identity.Permission;
import java.util.ArrayList;
import java.util.List;

/** Works out which RBAC permissions a request needs. The workflow, the admission webhook and the gateway all ask here. */
public final class Rights {
    public static final String DESCRIBE = "describe";
    public static final String APPROVE = "approve";
    public static final String CANCEL = "cancel";
    private static final String ACCEPT = "accept";
    private static final String IGNORE_WINDOW = "ignore-window";

    private Rights() {}

    public static Permission on(ClusterRef cluster, String verb) {
        return Permission.onDatabase(verb, cluster.namespace(), cluster.name());
    }

    /** Returns what the requester needs. {@code hasWindow} says whether the cluster is known to have a maintenance window. */
    public static List<Permission> toRun(OperationRequest request, boolean hasWindow) {
        ClusterRef cluster = request.target().ref();
        Options options = request.options();
        List<Permission> needed =
                new ArrayList<>(List.of(on(cluster, request.type().verb())));
        if (!options.accept().isEmpty()) {
            needed.add(on(cluster, ACCEPT));
        }
        if (ignoresWindow(options, hasWindow)) {
            needed.add(on(cluster, IGNORE_WINDOW));
        }
        if (options.backupFirst()) {
            needed.add(on(cluster, OperationType.BACKUP.verb()));
        }
        if (!options.dryRun()) {
            needed.add(Permission.onOperations("create", cluster.namespace()));
        }
        needed.addAll(request.extraPermissions());
        return needed;
    }

    /** Returns the safeguards that the request sets aside, as its status lists them. */
    public static List<String> overrides(Options options, boolean hasWindow) {
        List<String> overrides = new ArrayList<>();
        options.accept().forEach(code -> overrides.add(ACCEPT + " " + code));
        if (ignoresWindow(options, hasWindow)) {
            overrides.add(IGNORE_WINDOW);
        }
        return overrides;
    }

    /** A request's own window replaces the cluster's, so it gets around that window just as --now does. */
    private static boolean ignoresWindow(Options options, boolean hasWindow) {
        return options.holds().now() || (hasWindow && options.holds().window() != null);
    }
}
