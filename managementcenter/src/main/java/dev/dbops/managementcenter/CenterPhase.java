package dev.dbops.managementcenter;

/** The values of {@code status.phase}. None is final: a Failed resource recovers once the cause is fixed. */
public enum CenterPhase {
    Pending,
    Configuring,
    Running,
    Failed,
    Terminating
}
