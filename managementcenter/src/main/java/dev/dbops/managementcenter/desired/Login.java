package dev.dbops.managementcenter.desired;

import dev.dbops.managementcenter.LoginStep;
import java.util.Optional;

/**
 * Compares the login settings in the spec with those that the volume is known to hold.
 *
 * <p>The known state is an annotation on the StatefulSet, so it changes in the same write as the pod template. It is {@code
 * saving DIGEST} during a login step, and afterwards {@code DIGEST@PVC_UID} for LDAP, or {@code none}.
 */
public record Login(String wanted, boolean persistent, String claimUid, String recorded) {
    public static final String ANNOTATION = "dbops.dev/login";
    private static final String NONE = "none";

    /**
     * Reads the desired and the known state.
     *
     * @param annotation empty if the StatefulSet does not exist, or was created by Hazelcast's operator
     * @param hadLdap whether the resource shows that LDAP was set up before
     */
    public static Login of(Owner owner, Inputs inputs, String claimUid, Optional<String> annotation, boolean hadLdap) {
        String wanted = owner.spec()
                .ldap()
                .map(ldap -> Digest.of(owner.uid(), ldap, inputs.ldapDigest()))
                .orElse(NONE);
        return new Login(
                wanted, owner.spec().persistence().enabled(), claimUid, annotation.orElse(hadLdap ? "unknown" : NONE));
    }

    /** The next login step. Without persistence there is none, because LDAP is set up at every start. */
    public LoginStep due() {
        if (!persistent || recorded.equals(annotationFor(LoginStep.KEEP))) {
            return LoginStep.KEEP;
        }
        return usesLdap() ? LoginStep.SET_UP_LDAP : LoginStep.REMOVE_LDAP;
    }

    /** A step cannot be skipped, or repeated once it is done. */
    public boolean allows(LoginStep step) {
        return step == due() || (step == LoginStep.KEEP && recorded.equals(annotationFor(due())));
    }

    /** The value of {@code status.configured} for this annotation. */
    public static boolean isConfigured(String annotation, boolean running) {
        return annotation.contains("@") && (running || !annotation.endsWith("@"));
    }

    String annotationFor(LoginStep step) {
        if (step != LoginStep.KEEP) {
            return "saving " + wanted;
        }
        return usesLdap() ? wanted + "@" + claimUid : NONE;
    }

    /** The value of DBOPS_LOGIN_STEP for the init script, if any. */
    Optional<String> scriptStep(LoginStep step) {
        if (!usesLdap()) {
            return step == LoginStep.REMOVE_LDAP ? Optional.of("remove") : Optional.empty();
        }
        return Optional.of(step == LoginStep.KEEP && persistent ? "check" : "set-up");
    }

    private boolean usesLdap() {
        return !wanted.equals(NONE);
    }
}
