package dev.dbops.managementcenter.kubernetes;

import dev.dbops.managementcenter.Revision;
import dev.dbops.managementcenter.spec.InvalidSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.util.Set;
import java.util.function.Supplier;

/** Turns what went wrong into a failure that is fit for the status, and is retried only if that can help. */
final class Faults {
    private static final Set<Integer> PERMANENT = Set.of(400, 403, 413, 422);

    private Faults() {}

    static <T> T translating(Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidSpec e) {
            throw ApplicationFailure.newNonRetryableFailure(e.getMessage(), "InvalidSpec");
        } catch (KubernetesClientException e) {
            throw ApplicationFailure.newBuilder()
                    .setMessage(describe(e))
                    .setType("Kubernetes")
                    .setNonRetryable(isPermanent(e))
                    .setCategory(
                            e.getCode() == 409 ? ApplicationErrorCategory.BENIGN : ApplicationErrorCategory.UNSPECIFIED)
                    .build();
        }
    }

    static void translating(Runnable work) {
        translating(() -> {
            work.run();
            return true;
        });
    }

    static ApplicationFailure superseded() {
        return ApplicationFailure.newBuilder()
                .setMessage("the resource has changed since it was inspected")
                .setType(Revision.SUPERSEDED)
                .setNonRetryable(true)
                .setCategory(ApplicationErrorCategory.BENIGN)
                .build();
    }

    static boolean isPermanent(KubernetesClientException e) {
        return PERMANENT.contains(e.getCode());
    }

    static String describe(KubernetesClientException e) {
        if (e.getStatus() != null && e.getStatus().getMessage() != null) {
            return e.getStatus().getMessage();
        }
        return "Kubernetes did not answer: " + (e.getCause() == null ? e.getMessage() : e.getCause());
    }
}
