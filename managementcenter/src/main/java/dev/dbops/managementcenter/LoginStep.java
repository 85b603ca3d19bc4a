package dev.dbops.managementcenter;

/** How the pod changes the login provider at startup. It can be changed only while Management Center is down. */
public enum LoginStep {
    KEEP,
    SET_UP_LDAP,
    REMOVE_LDAP
}
