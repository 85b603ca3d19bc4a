package dev.dbops.sandbox.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One request to the simulated Kubernetes API. The namespace, name and subresource are empty if the URL does not include them. */
public record Call(
        String method,
        Kind kind,
        String namespace,
        String name,
        String subresource,
        Map<String, String> query,
        String contentType,
        String body) {
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern SELECTOR_TERM =
            Pattern.compile("(!?)([\\w./-]+)\\s*(?:(==?|!=|\\sin|\\snotin)\\s*\\(?([^()]*)\\)?)?");
    private static final Pattern PATH =
            Pattern.compile("/(?:api|apis/[^/]+)/v[^/]+(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?(?:/([^/]+))?");

    /** Parses an HTTP request, or returns empty if the simulation does not serve its path. */
    static Optional<Call> of(StandardHttpRequest request) {
        Matcher path = PATH.matcher(request.uri().getPath());
        if (!path.matches()) {
            return Optional.empty();
        }
        Map<String, String> query = new HashMap<>();
        for (String parameter :
                requireNonNullElse(request.uri().getRawQuery(), "").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2) {
                query.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
            }
        }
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
        return !method.equals("GET") && !isDryRunEviction();
    }

    /** An eviction says so in its body, not in its URL. */
    public boolean isDryRunEviction() {
        return subresource.equals("eviction")
                && !Json.parse(body, ObjectNode.class)
                        .at("/deleteOptions/dryRun")
                        .isEmpty();
    }

    public boolean writes(Kind written) {
        return writes() && kind == written;
    }

    public boolean evicts(String pod) {
        return subresource.equals("eviction") && name.equals(pod) && writes();
    }

    /** Returns whether the object matches this list or watch request's kind, namespace and selectors. */
    boolean selects(HasMetadata object) {
        ObjectMeta metadata = object.getMetadata();
        String node = object instanceof Pod pod ? String.valueOf(pod.getSpec().getNodeName()) : "";
        return kind.type().isInstance(object)
                && (namespace.isEmpty() || namespace.equals(metadata.getNamespace()))
                && matches("labelSelector", metadata.getLabels())
                && matches("fieldSelector", Map.of("metadata.name", metadata.getName(), "spec.nodeName", node));
    }

    @Override
    public String toString() {
        return Stream.of(method, kind.plural(), name, subresource)
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }

    private boolean matches(String selectorParameter, Map<String, String> labels) {
        String selector = query.getOrDefault(selectorParameter, "");
        return selector.isBlank()
                || COMMA_OUTSIDE_BRACKETS.splitAsStream(selector).allMatch(term -> matchesTerm(term.strip(), labels));
    }

    private static boolean matchesTerm(String text, Map<String, String> labels) {
        Matcher term = SELECTOR_TERM.matcher(text);
        if (!term.matches()) {
            throw new Rejection(400, "BadRequest", "unable to parse requirement: " + text);
        }
        String value = labels.get(term.group(2));
        if (term.group(3) == null) {
            return term.group(1).isEmpty() == (value != null);
        }
        boolean listed = Arrays.asList(term.group(4).strip().split("\\s*,\\s*")).contains(value);
        return listed != List.of("!=", "notin").contains(term.group(3).strip());
    }
}
