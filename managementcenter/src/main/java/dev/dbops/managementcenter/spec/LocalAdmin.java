package dev.dbops.managementcenter.spec;

import java.util.Map;

/** The Management Center administrator that dbops creates if there is no LDAP. With no user, the first visitor would become administrator. */
public final class LocalAdmin {
    /** Not "admin": a reused volume may already hold a Management Center user of that name, and dbops must not overwrite that user's password. */
    public static final String USERNAME = "dbops";

    public static final String USERNAME_KEY = "admin-username";
    public static final String PASSWORD_KEY = "admin-password";

    /** If this annotation is "none", dbops creates no user, and keeps the login provider that was chosen in Management Center's UI. */
    public static final String ANNOTATION = "dbops.dev/administrator";

    static final String NONE = "none";

    private LocalAdmin() {}

    public static boolean isWanted(ManagementCenterSpec spec, Map<String, String> annotations) {
        return spec.ldap().isEmpty() && !NONE.equals(annotations.get(ANNOTATION));
    }
}
