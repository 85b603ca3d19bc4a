package dev.dbops.worker.access;

import java.util.function.BiPredicate;

/**
 * What a worker that is installed with the Operation resource needs to verify a run.
 *
 * @param required whether to refuse every change that Kubernetes did not authenticate
 * @param unfinished says whether the Operation resource with this namespace and name exists, and has not ended
 */
public record Verifier(
        RunSignatures runs, Authorizer authorizer, boolean required, BiPredicate<String, String> unfinished) {}
