package dev.dbops.managementcenter.spec;

import java.util.Map;

/** The administrator that dbops creates where there is no LDAP. With no user at all, the first visitor would become one. */
public final class LocalAdmin {
    /** Not "admin": a volume that has been in use may have that user already, with a password that must stay. */
    public static final String USERNAME = "dbops";

    public static final String USERNAME_KEY = "admin-username";
    public static final String PASSWORD_KEY = "admin-password";

    /** Set to none, it leaves the login to a provider that was chosen in Management Center's own UI. */
    public static final String ANNOTATION = "dbops.dev/administrator";

    private static final String NONE = "none";

    private LocalAdmin() {}

    public static boolean isWanted(ManagementCenterSpec spec, Map<String, String> annotations) {
        return spec.ldap().isEmpty() && !NONE.equals(annotations.get(ANNOTATION));
    }

    static boolean isMisspelt(Map<String, String> annotations) {
        return !annotations.getOrDefault(ANNOTATION, NONE).equals(NONE);
    }
}
