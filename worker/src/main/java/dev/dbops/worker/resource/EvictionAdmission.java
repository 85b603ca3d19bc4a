package dev.dbops.worker.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Pending;
import dev.dbops.failure.Failures;
import dev.dbops.kubernetes.Pods;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The admission webhook for evictions. The API server does not authenticate itself, and a call may start a switchover, so only a call to the
 * secret path counts.
 *
 * @param guard says what the eviction of a pod, given by namespace and name, has to wait for
 */
public record EvictionAdmission(String token, BiFunction<String, String, Optional<Pending>> guard) {
    public static final String PATH = "/evict/";
    private static final Logger LOG = LoggerFactory.getLogger(EvictionAdmission.class);

    /** Answers an AdmissionReview. It denies only with 429, because evictors retry that, and give up on anything else. */
    public ObjectNode answer(String path, JsonNode review) {
        JsonNode request = review.path("request");
        ObjectNode answer = AdmissionRequest.emptyAnswer(review);
        ObjectNode response = answer.withObject("/response").put("allowed", true);
        boolean authentic =
                !token.isEmpty() && MessageDigest.isEqual(path.getBytes(UTF_8), (PATH + token).getBytes(UTF_8));
        // kubectl drain --dry-run=server says so only inside the Eviction.
        boolean dryRun = request.path("dryRun").asBoolean()
                || !request.at("/object/deleteOptions/dryRun").isEmpty();
        if (authentic && !dryRun && !request.at("/object/metadata/annotations").has(Pods.OWN_EVICTION)) {
            pending(request.path("namespace").asText(), request.path("name").asText())
                    .ifPresent(pending -> AdmissionRequest.deny(
                            response,
                            429,
                            "TooManyRequests",
                            "dbops is delaying this eviction: " + Failures.cause(pending.reason())));
        }
        return answer;
    }

    private Optional<Pending> pending(String namespace, String pod) {
        try {
            return guard.apply(namespace, pod);
        } catch (RuntimeException failure) {
            LOG.warn("Letting the eviction of {}/{} through unchecked: {}", namespace, pod, Faults.describe(failure));
            return Optional.empty();
        }
    }
}
