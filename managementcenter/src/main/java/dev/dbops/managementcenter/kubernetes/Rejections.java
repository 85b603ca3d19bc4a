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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes possible secrets from an API server error before Temporal's history stores it. The API server and admission webhooks quote
 * rejected values, or the whole object for a JSON patch, so only field paths and phrases known to be safe are kept.
 */
final class Rejections {
    private static final String PATH = "[-\\w.\\[\\]/]{1,200}";
    private static final String NAME = "[-\\w.:/@]{0,253}";
    private static final int MAX_PARTS = 10;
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

    /** Performs a Kubernetes write, and strips field values, which may be secrets, from any error. An unknown-field error gets HTTP code 400 instead of 500. */
    static <T> T reworded(Kind kind, Supplier<T> write) {
        try {
            return write.get();
        } catch (KubernetesClientException rejection) {
            Status status = rejection.getStatus();
            if (status == null || status.getMessage() == null) {
                throw rejection;
            }
            // The API server returns 500 for a field that is not in the schema. Use 400, which is not retried.
            int code = status.getMessage().contains("failed to create typed patch object") ? 400 : rejection.getCode();
            String why = join(Stream.concat(phrases(status.getMessage()), fields(status)))
                    .orElse(
                            "HTTP " + rejection.getCode()
                                    + "; the reason is omitted because it may quote the spec (kubectl apply --dry-run=server shows it)");
            throw new KubernetesClientException(new StatusBuilder()
                    .withCode(code)
                    .withMessage("the " + kind + " was not accepted: " + why)
                    .build());
        }
    }

    /** Returns the phrases of an API server error that are known to hold no secret, or empty if none. Used for Events that quote such errors. */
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
            case "FieldValueNotSupported" -> {
                Matcher choices = SUPPORTED.matcher(Objects.toString(cause.getMessage(), ""));
                yield "is not supported" + (choices.find() ? " (" + choices.group() + ")" : "");
            }
            default -> "is invalid";
        };
    }

    private static Optional<String> join(Stream<String> parts) {
        return Optional.of(parts.distinct().limit(MAX_PARTS).collect(Collectors.joining("; ")))
                .filter(text -> !text.isEmpty());
    }
}
