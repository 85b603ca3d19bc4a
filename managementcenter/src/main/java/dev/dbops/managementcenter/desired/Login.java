package dev.dbops.managementcenter.desired;

import dev.dbops.managementcenter.LoginStep;
import java.util.Optional;

/**
 * Compares the LDAP settings in a ManagementCenter's spec with those last saved on its volume, to decide whether to set LDAP up.
 *
 * <p>The StatefulSet's dbops.dev/login annotation records the saved settings, and is written together with the pod template. Its
 * value is {@code saving DIGEST} during a change, and afterwards {@code DIGEST@PVC_UID} with LDAP or {@code none} without.
 */
public record Login(String wanted, boolean persistent, String claimUid, String recorded) {
    public static final String ANNOTATION = "dbops.dev/login";
    private static final String NONE = "none";

    /**
     * Reads the wanted LDAP settings from the spec, and the saved ones from the StatefulSet's dbops.dev/login annotation.
     *
     * @param annotation empty if the StatefulSet does not exist, or was created by Hazelcast's operator
     * @param hadLdap whether the ManagementCenter shows that LDAP was set up before
     */
    public static Login of(Owner owner, Inputs inputs, String claimUid, Optional<String> annotation, boolean hadLdap) {
        String wanted = owner.spec()
                .ldap()
                .map(ldap -> Digest.of(owner.uid(), ldap, inputs.ldapDigest()))
                .orElse(NONE);
        return new Login(
                wanted, owner.spec().persistence().enabled(), claimUid, annotation.orElse(hadLdap ? "unknown" : NONE));
    }

    /** Returns whether the next pod must set up or remove LDAP. Always KEEP without a PVC, because LDAP is then set up at every start. */
    public LoginStep due() {
        if (!persistent || recorded.equals(annotationFor(LoginStep.KEEP))) {
            return LoginStep.KEEP;
        }
        return usesLdap() ? LoginStep.SET_UP_LDAP : LoginStep.REMOVE_LDAP;
    }

    /** Returns whether the StatefulSet may be applied with this LDAP step. A pending LDAP change cannot be skipped, nor a finished one repeated. */
    public boolean allows(LoginStep step) {
        return step == due() || (step == LoginStep.KEEP && recorded.equals(annotationFor(due())));
    }

    /** Returns the value for {@code status.configured} (whether LDAP is set up), given the StatefulSet's dbops.dev/login annotation. */
    public static boolean isConfigured(String annotation, boolean running) {
        return annotation.contains("@") && (running || !annotation.endsWith("@"));
    }

    String annotationFor(LoginStep step) {
        if (step != LoginStep.KEEP) {
            return "saving " + wanted;
        }
        return usesLdap() ? wanted + "@" + claimUid : NONE;
    }

    /** Returns what the pod's init.sh must do about LDAP ("set-up", "check" or "remove"), or empty for nothing. Passed as DBOPS_LOGIN_STEP. */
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
