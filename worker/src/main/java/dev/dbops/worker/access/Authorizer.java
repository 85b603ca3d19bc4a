package dev.dbops.worker.access;

import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import dev.dbops.identity.User;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.LinkedHashSet;
import java.util.List;

/** Says what a user may do. Throws if it cannot tell, so that a question without an answer is never a yes. */
public interface Authorizer {
    boolean allows(User user, Permission permission);

    /** Throws a Refusal that names the first permission that the user lacks. */
    default void require(User user, List<Permission> permissions) {
        for (Permission permission : new LinkedHashSet<>(permissions)) {
            if (!allows(user, permission)) {
                throw new Refusal(user.name() + " may not " + permission + "; ask for that RBAC permission");
            }
        }
    }

    /** Asks the API server with a SubjectAccessReview each time, so that a change to RBAC takes effect at once. */
    static Authorizer of(KubernetesClient api) {
        return (user, permission) -> {
            SubjectAccessReview review = new SubjectAccessReviewBuilder()
                    .withNewSpec()
                    .withUser(user.name())
                    .withUid(user.uid())
                    .withGroups(user.groups())
                    .withExtra(user.extra())
                    .withNewResourceAttributes()
                    .withVerb(permission.verb())
                    .withGroup(permission.group())
                    .withResource(permission.resource())
                    .withNamespace(permission.namespace())
                    .withName(permission.name())
                    .endResourceAttributes()
                    .endSpec()
                    .build();
            return Boolean.TRUE.equals(api.authorization()
                    .v1()
                    .subjectAccessReview()
                    .create(review)
                    .getStatus()
                    .getAllowed());
        };
    }
}
