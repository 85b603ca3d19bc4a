package dev.dbops.managementcenter.kubernetes;

import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewords the API server's answer to a write before it reaches a history. The server and its admission webhooks quote the
 * values that they reject, and for a JSON patch the whole object, so only field paths and known phrases are kept.
 */
final class Rejections {
    private static final String PATH = "[-\\w.\\[\\]/]{1,200}";
    private static final String NAME = "[-\\w.:/@]{0,253}";
    private static final int MOST_PARTS = 10;
    private static final Pattern FIELD = Pattern.compile(PATH);
    private static final Pattern SUPPORTED = Pattern.compile("supported values: (\"\\w*\"(, )?)+$");
    private static final Pattern HARMLESS = Pattern.compile(String.join(
            "|",
            "unknown field \"" + PATH + "\"",
            "\\.spec" + PATH + ": field not declared in schema",
            "admission webhook \"" + NAME + "\" denied the request",
            "failed calling webhook \"" + NAME + "\"",
            "ValidatingAdmissionPolicy '" + NAME + "' with binding '" + NAME + "' denied request",
            "User \"" + NAME + "\" cannot \\w+ resource \"" + NAME + "\" in API group \"" + NAME + "\"",
            "(exceeded|failed) quota: [-\\w.,:;=/ ]+$",
            "(minimum|maximum) \\w+ usage per \\w+ is [\\w.]+",
            "violates PodSecurity \"" + NAME + "\"",
            "unable to validate against any security context constraint",
            "cannot set blockOwnerDeletion",
            "(namespaces|serviceaccount) \"" + NAME + "\" not found",
            "namespace " + NAME + " because it is being terminated",
            "the object has been modified"));

    private Rejections() {}

    /** Makes the write. A rejection keeps its HTTP code, but for one that no retry can mend. */
    static <T> T reworded(Kind kind, Supplier<T> write) {
        try {
            return write.get();
        } catch (KubernetesClientException rejection) {
            Status status = rejection.getStatus();
            if (status == null || status.getMessage() == null) {
                throw rejection;
            }
            // The API server answers 500 to a field that its schema lacks.
            int code = status.getMessage().contains("failed to create typed patch object") ? 400 : rejection.getCode();
            String why = join(Stream.concat(phrases(status.getMessage()), fields(status)))
                    .orElse("HTTP " + rejection.getCode() + ", for a reason that may quote the spec and is not kept");
            throw new KubernetesClientException(new StatusBuilder()
                    .withCode(code)
                    .withMessage("the " + kind + " was not accepted: " + why)
                    .build());
        }
    }

    /** The same for an Event in which a controller repeats such an answer. */
    static Optional<String> harmlessPart(String answer) {
        return join(phrases(answer));
    }

    private static Stream<String> phrases(String answer) {
        return HARMLESS.matcher(answer).results().map(MatchResult::group);
    }

    private static Stream<String> fields(Status status) {
        List<StatusCause> causes =
                status.getDetails() == null ? List.of() : status.getDetails().getCauses();
        return causes.stream()
                .filter(cause -> cause.getField() != null
                        && !cause.getField().equals("patch")
                        && FIELD.matcher(cause.getField()).matches())
                .map(cause -> cause.getField() + ": " + fault(cause));
    }

    private static String fault(StatusCause cause) {
        return switch (Objects.toString(cause.getReason(), "")) {
            case "FieldValueRequired" -> "is required";
            case "FieldValueDuplicate" -> "is a duplicate";
            case "FieldValueForbidden" -> "is forbidden";
            case "FieldValueTooLong" -> "is too long";
            case "FieldValueNotSupported" ->
                SUPPORTED
                        .matcher(Objects.toString(cause.getMessage(), ""))
                        .results()
                        .map(choices -> "is not supported (" + choices.group() + ")")
                        .findFirst()
                        .orElse("is not supported");
            default -> "is invalid";
        };
    }

    private static Optional<String> join(Stream<String> parts) {
        return Optional.of(parts.distinct().limit(MOST_PARTS).collect(Collectors.joining("; ")))
                .filter(text -> !text.isEmpty());
    }
}
