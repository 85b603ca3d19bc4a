package dev.dbops.kubernetes;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses API requests outside the worker's namespaces. It is part of the client, so no activity can bypass it. */
record NamespaceGuard(List<String> served) implements Interceptor {
    private static final Pattern NAMESPACED = Pattern.compile("/(?:api|apis/[^/]+)/[^/]+/namespaces/([^/]+)/");

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        Matcher path = NAMESPACED.matcher(request.uri().getPath());
        if (!served.isEmpty() && path.find() && !served.contains(path.group(1))) {
            throw new Refusal("this worker does not serve the namespace " + path.group(1) + "; it serves "
                    + Names.list(served) + " (its --namespaces)");
        }
    }
}
