package dev.dbops.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One request. The namespace, the name and the subresource are empty where its path has none. */
public record Call(
        String method,
        Kind kind,
        String namespace,
        String name,
        String subresource,
        Map<String, String> query,
        String contentType,
        String body) {
    private static final Pattern PATH =
            Pattern.compile("/(?:api|apis/[^/]+)/v[^/]+(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(?:/([^/]+))?");

    /** Empty for a path that the simulation does not serve. */
    static Optional<Call> of(StandardHttpRequest request) {
        Matcher path = PATH.matcher(request.uri().getPath());
        if (!path.matches()) {
            return Optional.empty();
        }
        Map<String, String> query = new HashMap<>();
        Pattern.compile("&")
                .splitAsStream(requireNonNullElse(request.uri().getRawQuery(), ""))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> query.put(pair[0], URLDecoder.decode(pair[1], UTF_8)));
        return Kind.ofPlural(path.group(2))
                .map(kind -> new Call(
                        request.method(),
                        kind,
                        requireNonNullElse(path.group(1), ""),
                        requireNonNullElse(path.group(3), ""),
                        requireNonNullElse(path.group(4), ""),
                        query,
                        requireNonNullElse(request.getContentType(), ""),
                        requireNonNullElse(request.bodyString(), "")));
    }

    public boolean writes() {
        return !method.equals("GET");
    }

    public boolean writes(Kind written) {
        return writes() && kind == written;
    }

    public boolean evicts(String pod) {
        return subresource.equals("eviction") && name.equals(pod);
    }

    /** Whether a list or a watch would include the object. */
    boolean selects(HasMetadata object) {
        return kind.type().isInstance(object)
                && Selector.matches(
                        query.getOrDefault("labelSelector", ""),
                        object.getMetadata().getLabels())
                && Selector.matches(
                        query.getOrDefault("fieldSelector", ""),
                        Map.of(
                                "metadata.name",
                                Pods.name(object),
                                "spec.nodeName",
                                object instanceof Pod pod
                                        ? String.valueOf(pod.getSpec().getNodeName())
                                        : ""));
    }

    @Override
    public String toString() {
        return Stream.of(method, kind.plural(), name, subresource)
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }
}
