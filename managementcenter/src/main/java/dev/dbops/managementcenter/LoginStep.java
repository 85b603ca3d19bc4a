package dev.dbops.managementcenter;

/** What the pod's init script does to Management Center's LDAP login. LDAP can be set up or removed only before the server starts. */
public enum LoginStep {
    KEEP,
    SET_UP_LDAP,
    REMOVE_LDAP
}
