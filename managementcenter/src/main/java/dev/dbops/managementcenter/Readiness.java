package dev.dbops.managementcenter;

/** Whether the Management Center pod is ready with the latest pod template. {@code cause} explains a pod that is not. */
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
