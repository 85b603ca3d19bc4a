package dev.dbops.managementcenter;

/** What the pod's init script does to Management Center's login provider, which can be changed only while the server is down. */
public enum LoginStep {
    KEEP,
    SET_UP_LDAP,
    REMOVE_LDAP
}
