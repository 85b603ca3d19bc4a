package dev.dbops.worker.access;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.User;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Signs the start of a workflow for its type, id and exact input, so that the attestation is useless on any other run. */
public record RunSignatures(Signer signer) {
    /** The start of the subject of a run that an Operation resource stands behind. NAMESPACE/NAME follows. */
    private static final String OPERATION = "operation ";

    private static final String SCHEDULE = "schedule ";

    private static final String DIRECT = "run";
    /** How far a run's start may be from its signing, which allows for the clocks of the worker and Temporal. */
    private static final Duration FRESH = Duration.ofMinutes(2);

    /** Returns the subject of the run for a resource. It includes the spec's hash, so it recurs only if the resource is created again unchanged. */
    public static String subjectOf(String namespace, String name, String digest) {
        return OPERATION + namespace + "/" + name + " " + digest;
    }

    public Attestation forRun(User user, String type, String id, Payloads input) {
        return forRun(user, DIRECT, type, id, input);
    }

    public Attestation forRun(User user, String subject, String type, String id, Payloads input) {
        return signer.sign(user, subject, context(type, id, input));
    }

    /** Signs every run of a schedule. Their ids and times are not known yet. */
    public Attestation forSchedule(User user, String name, String type, Payloads input) {
        return signer.sign(user, SCHEDULE + name, context(type, "", input));
    }

    /** Signs a run that the worker starts by itself, for a workload's annotation. Nobody's RBAC permissions limit it. */
    public Attestation forAnnotation(String name, String type, String id, Payloads input) {
        return forRun(User.named(name), Attestation.BY_ANNOTATION, type, id, input);
    }

    /** Returns whether the attestation was made for the run that began with this event. */
    boolean covers(Attestation claim, String id, HistoryEvent first) {
        WorkflowExecutionStartedEventAttributes start = first.getWorkflowExecutionStartedEventAttributes();
        String type = start.getWorkflowType().getName();
        if (claim.subject().startsWith(SCHEDULE)) {
            return signer.signed(claim, context(type, "", start.getInput()));
        }
        Duration age = Duration.between(
                claim.at(), Instant.ofEpochSecond(first.getEventTime().getSeconds()));
        return age.abs().compareTo(FRESH) < 0 && signer.signed(claim, context(type, id, start.getInput()));
    }

    /** Returns the namespace and name of the Operation resource that the attestation names, if any. */
    static Optional<List<String>> resourceOf(Attestation claim) {
        return claim.subject().startsWith(OPERATION)
                ? Optional.of(Splitter.on(CharMatcher.anyOf("/ "))
                        .splitToList(claim.subject())
                        .subList(1, 3))
                : Optional.empty();
    }

    private static String context(String type, String id, Payloads input) {
        Hasher hasher = Hashing.sha256().newHasher();
        input.getPayloadsList()
                .forEach(payload -> hasher.putInt(payload.getData().size())
                        .putBytes(payload.getData().toByteArray()));
        return type + " " + id + " " + hasher.hash();
    }
}
