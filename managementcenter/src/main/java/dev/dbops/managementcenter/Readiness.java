package dev.dbops.managementcenter;

/** The state of the pod for the template just applied and, if it is not ready, why. */
public record Readiness(State state, String cause) {
    public static final Readiness READY = new Readiness(State.READY, "");

    public static Readiness starting(String cause) {
        return new Readiness(State.STARTING, cause);
    }

    public static Readiness broken(String cause) {
        return new Readiness(State.BROKEN, cause);
    }

    public enum State {
        READY,
        STARTING,
        BROKEN
    }
}
